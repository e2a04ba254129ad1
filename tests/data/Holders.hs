-- A service with four workers that leaks through the holder named by its argument, beside a larger table that never grows.
{-# LANGUAGE BangPatterns #-}
module Main (main) where

import Control.Concurrent
import Control.Concurrent.STM
import Control.Exception (evaluate)
import Control.Monad
import qualified Data.ByteString.Char8 as Bytes
import Data.IORef
import qualified Data.Map.Lazy as Lazy
import qualified Data.Map.Strict as Map
import System.Environment (getArgs)
import System.IO.Unsafe (unsafePerformIO)

data Event = Event !Int !Int
data User = User ![Event]
data Service = Service
  { users :: TVar (Map.Map Int User), inbox :: TQueue Event, totals :: IORef (Lazy.Map Int Int)
  , tasks :: IORef [ThreadId], keys :: IORef [Bytes.ByteString], byAge :: IORef (Map.Map Int Event) }

audit :: IORef (Map.Map Int Event)
audit = unsafePerformIO (newIORef Map.empty)
{-# NOINLINE audit #-}

change :: IORef a -> (a -> a) -> IO ()
change cell f = atomicModifyIORef' cell (\old -> (f old, ()))

step :: String -> Service -> Int -> IO ()
step fault service i = let !event = Event i i in case fault of
  "history" -> atomically (modifyTVar' (users service) (Map.adjust (\(User old) -> User (event : old)) (i `mod` 500)))
  "queue" -> atomically (writeTQueue (inbox service) event)
  "lazy" -> change (totals service) (Lazy.insertWith (+) (i `mod` 50) i)
  "finished" -> when (i `mod` 21 == 0) (forkIO (pure ()) >>= \task -> change (tasks service) (task :))
  "pinned" -> evaluate (Bytes.replicate (100 + i `mod` 2) 'x') >>= \key -> when (i `mod` 41 == 0) (change (keys service) (key :))
  "slices" -> when (i `mod` 101 == 0) (evaluate (Bytes.take 4 (Bytes.replicate (8000 + i `mod` 7) 'x')) >>= \key -> change (keys service) (key :))
  "shared" -> change audit (Map.insert i event) >> change (byAge service) (Map.insert (-i) event)
  _ -> pure ()
{-# NOINLINE step #-}

main :: IO ()
main = do
  [fault] <- getArgs
  table <- newIORef $! Map.fromList [(i, Event i i) | i <- [0 .. 49999 :: Int]]
  service <- Service <$> (newTVarIO $! Map.fromList [(i, User []) | i <- [0 .. 499]]) <*> newTQueueIO <*> newIORef Lazy.empty
    <*> newIORef [] <*> newIORef [] <*> newIORef Map.empty
  done <- newEmptyMVar
  forM_ [0 .. 3] $ \worker -> forkIO $ do
    forM_ [worker, worker + 4 .. 79999] $ \i -> do
      Event code _ <- (Map.! (i `mod` 50000)) <$> readIORef table
      _ <- evaluate (sum (map (length . show) [code .. code + 400]))
      step fault service i
    putMVar done ()
  replicateM_ 4 (takeMVar done)
  step fault service 1
