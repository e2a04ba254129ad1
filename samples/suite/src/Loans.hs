module Loans (Desk, openDesk, lend, takeBack, onLoan) where

import Data.IORef
import qualified Data.Map.Strict as Map

data Loan = Loan !Int !Int

newtype Desk = Desk (IORef (Map.Map Int Loan))

openDesk :: IO Desk
openDesk = Desk <$> newIORef Map.empty

lend :: Desk -> Int -> Int -> IO ()
lend (Desk loans) ticket book = modifyIORef' loans (Map.insert ticket (Loan book ticket))

takeBack :: Desk -> Int -> IO ()
takeBack (Desk loans) ticket = modifyIORef' loans (Map.delete ticket)

onLoan :: Desk -> IO Int
onLoan (Desk loans) = Map.size <$> readIORef loans
