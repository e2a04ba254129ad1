-- A store whose entries are replaced again and again. Each piece of advice has a size at which it applies.
-- Usage: tuning records|pinned|movable|threads|malloc|finalised ENTRIES STEPS
{-# LANGUAGE BangPatterns #-}
module Main (main) where

import Control.Concurrent
import Control.Exception (evaluate)
import Control.Monad
import Data.Array.IO
import qualified Data.ByteString.Char8 as Bytes
import qualified Data.ByteString.Short as Short
import Foreign (ForeignPtr, Ptr, fillBytes, finalizerFree, mallocBytes, newForeignPtr)
import GHC.Conc (labelThread)
import System.Environment (getArgs)

data Entry = Empty | Record !Int [Int] | Pinned !Bytes.ByteString | Movable !Short.ShortByteString | Foreign !(ForeignPtr ())

-- | One of forty that are made together, which is about a block's worth.
key :: Int -> IO Bytes.ByteString
key i = last <$> forM [i .. i + 40] (\n -> evaluate (Bytes.replicate (80 + n `mod` 2) 'k'))

buffer :: IO (Ptr ())
buffer = mallocBytes 4000 >>= \start -> start <$ fillBytes start 1 4000

work :: Int -> IO ()
work i = void (evaluate (sum (map (length . show) [i .. i + 1500])))

entry :: String -> MVar () -> Int -> IO Entry
entry "pinned" _ i = Pinned <$> key i
entry "movable" _ i = Movable . Short.toShort <$> key i
entry "threads" gate i = Empty <$ (work i >> forkIO (pure ()) >> forkIO (readMVar gate) >>= (`labelThread` ("waiter " ++ show i)))
entry "malloc" _ i = Empty <$ (work i >> buffer)
entry "finalised" _ i = work i >> Foreign <$> (newForeignPtr finalizerFree =<< buffer)
entry _ _ i = let values = [i .. i + 9] in Record i values <$ evaluate (sum values)

main :: IO ()
main = do
  kind : sizes <- getArgs
  let [entries, steps] = map read sizes
  gate <- newEmptyMVar
  store <- newArray (0, entries - 1) Empty :: IO (IOArray Int Entry)
  forM_ [0 .. steps - 1] $ \i -> entry kind gate i >>= \(!new) -> writeArray store (i `mod` entries) new
  _ <- tryReadMVar gate
  readArray store 0 >>= \first -> first `seq` pure ()
