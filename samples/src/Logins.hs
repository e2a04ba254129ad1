-- A login service and its load. It leaks; docs/hunt.md finds out why. Usage: logins VISITORS
module Main (main) where

import Control.Exception (evaluate)
import Control.Monad
import Data.IORef
import qualified Data.Map.Strict as Map
import System.Environment (getArgs)

data Session = Session { user :: !Int, history :: ![Int] }

data Server = Server
  { pages :: IORef (Map.Map Int String)
  , sessions :: IORef (Map.Map Int Session)
  }

logIn :: Server -> Int -> Int -> IO ()
logIn server token name = modifyIORef' (sessions server) (Map.insert token (Session name []))

view :: Server -> Int -> Int -> IO ()
view server token number = do
  let page = concatMap show [number .. number + 20]
  _ <- evaluate (length page)
  modifyIORef' (pages server) (Map.insert number page)
  modifyIORef' (sessions server) (Map.adjust (\s -> s { history = number : history s }) token)

logOut :: Server -> Int -> Int -> IO ()
logOut server token name = modifyIORef' (sessions server) (Map.delete name)

-- | What one visitor does.
visit :: Server -> Int -> IO ()
visit server visitor = do
  let token = 1000000 + visitor
      name = visitor `mod` 500
  logIn server token name
  forM_ [1 .. 3] $ \click -> view server token (visitor * click `mod` 200)
  logOut server token name

main :: IO ()
main = do
  [visitors] <- map read <$> getArgs
  server <- Server <$> newIORef Map.empty <*> newIORef Map.empty
  mapM_ (visit server) [1 .. visitors]
  putStrLn ("Served " ++ show visitors ++ " visitors.")
