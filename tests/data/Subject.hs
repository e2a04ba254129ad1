{-# LANGUAGE MagicHash, UnboxedTuples #-}
-- A program to record. Its first argument says what it does.
module Main (main) where

import Control.Concurrent (threadDelay)
import Control.Monad (forM_, forever)
import Data.IORef
import qualified Data.Map.Strict as Map
import GHC.Exts
import System.Directory (getCurrentDirectory)
import System.Environment (getArgs, lookupEnv)
import System.Exit

data Session = Session !Int !Int

{-# NOINLINE addLazily #-}
addLazily :: IORef Int -> Int -> IO ()
addLazily total amount = modifyIORef total (+ amount)

{-# NOINLINE serve #-}
serve :: IORef (Map.Map Int Session) -> Int -> IO ()
serve sessions i = modifyIORef' sessions (Map.insert i (Session i (length (show [i .. i + 400]))))

-- The band that +RTS -hi would count an object in. GHC 9.0 lacks that flag.
bandOf :: a -> String
bandOf object = case unpackClosure# object of (# table, _, _ #) -> show (Ptr table)

main :: IO ()
main = do
  appendFile "starts" "started\n"
  arguments <- getArgs
  sessions <- newIORef Map.empty
  case arguments of
    ["leak"] -> forM_ [1 .. 20000] (serve sessions)
    ["work", size, rounds] -> forM_ [1 .. read rounds] (\i -> serve sessions (i `mod` read size))
    ["serve"] -> forever (forM_ [1 .. 200] (serve sessions) >> threadDelay 1000)
    ["fail"] -> forM_ [1 .. 5000] (serve sessions) >> exitWith (ExitFailure 7)
    ["bands"] -> do
      total <- newIORef 0
      addLazily total (length arguments)
      serve sessions 1
      thunk <- readIORef total
      table <- readIORef sessions
      forM_ table $ \session -> putStr (unlines [band ++ "\t800" | band <- [bandOf thunk, bandOf table, bandOf session]])
    _ -> do
      print arguments
      lookupEnv "GHCRTS" >>= print
      lookupEnv "demo_datadir" >>= print
      getCurrentDirectory >>= putStrLn
      getContents >>= putStr
  readIORef sessions >>= \table -> Map.size table `seq` pure ()
