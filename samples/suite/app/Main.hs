-- Usage: library browse|lend|rush VISITS
module Main (main) where

import Catalogue
import Control.Exception (evaluate)
import Control.Monad
import Loans
import System.Environment (getArgs)

main :: IO ()
main = do
  [workload, visits] <- getArgs
  books <- evaluate (stock 20000)
  desk <- openDesk
  let loansEach = maybe 0 id (lookup workload [("lend", 1), ("rush", 3)])
  forM_ [1 .. read visits] $ \visit -> do
    _ <- evaluate (length (describe books visit))
    forM_ [visit * loansEach .. (visit + 1) * loansEach - 1] $ \ticket -> do
      lend desk ticket visit
      takeBack desk (ticket - 200)
  print =<< onLoan desk
