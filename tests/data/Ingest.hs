-- A log-ingesting service whose memory behaviour is known by construction.
-- Usage: ingest LOAD FAULT. Every LOAD is healthy with the FAULT `none`.
{-# LANGUAGE BangPatterns #-}
module Main (main) where

import Control.Exception (evaluate)
import Control.Monad
import Data.Bits
import qualified Data.ByteString.Char8 as Bytes
import Data.IORef
import Data.List (sort)
import qualified Data.Map.Lazy as Lazy
import qualified Data.Map.Strict as Map
import qualified Data.Sequence as Seq
import qualified Data.Set as Set
import System.Environment (getArgs)

data Line = Line !Int !Int
data Receipt = Receipt !Int !Receipt | NoReceipt

steps :: Int
steps = 300000

scramble :: Int -> Int
scramble i = let a = i * 6364136223846793005 + 1442695040888963407; b = (a `xor` (a `shiftR` 29)) * 2685821657736338717
             in (b `shiftR` 24) .&. 0xFFFFFFF

-- Loads

-- A window of recent lines whose length wanders.
slide :: Int -> Seq.Seq Line -> Seq.Seq Line
slide i window = let !line = Line i i; limit = 4000 + scramble (i `div` 3000) `mod` 8000
                 in Seq.drop (if Seq.length window > limit then 4 else 0) (window Seq.|> line)

-- Random keys, so it fills ever more slowly.
memoise :: Int -> Set.Set Int -> Set.Set Int
memoise i = Set.insert (scramble i `mod` 45000)

-- Batches of uneven size.
buffer :: Int -> [Line] -> [Line]
buffer i held | i `mod` 8000 == 0 && even (scramble i) || i `mod` 32000 == 0 = []
              | otherwise = let !line = Line i i in line : held

compact :: Int -> Int
compact i = sum (take 10 (reverse (sort (map scramble [i .. i + 30000]))))

-- Faults

tally :: Int -> Lazy.Map Int Int -> Lazy.Map Int Int
tally i = Lazy.insertWith (+) (i `mod` 8) i

register :: Int -> Map.Map Int String -> Map.Map Int String
register i = let name = show i in length name `seq` Map.insert i name

keepPrefix :: Int -> [Bytes.ByteString] -> [Bytes.ByteString]
keepPrefix i kept = let !prefix = Bytes.take 4 (Bytes.replicate (2000 + i `mod` 7) 'x') in prefix : kept

acknowledge :: Int -> Receipt -> Receipt
acknowledge = Receipt

main :: IO ()
main = do
  [load, fault] <- getArgs
  routes <- evaluate (Map.fromList [(i, scramble i) | i <- [0 .. 14999]])
  window <- newIORef Seq.empty
  memo <- newIORef Set.empty
  batch <- newIORef []
  counts <- newIORef Lazy.empty
  clients <- newIORef Map.empty
  prefixes <- newIORef []
  receipts <- newIORef NoReceipt
  forM_ [1 .. steps] $ \i -> do
    _ <- evaluate (length (show (routes Map.! (i `mod` 15000))))
    case load of
      "window" -> modifyIORef' window (slide i)
      "memo" -> modifyIORef' memo (memoise i)
      "batches" -> modifyIORef' batch (buffer i)
      _ -> when (i `mod` 70000 == 30000) (void (evaluate (compact i)))
    case fault of
      "lazy" -> when (i `mod` 4 == 0) (modifyIORef' counts (tally i))
      "late" -> when (i > steps `div` 2 && i `mod` 20 == 0) (modifyIORef' clients (register i))
      "slices" -> when (i `mod` 200 == 0) (modifyIORef' prefixes (keepPrefix i))
      "trickle" -> when (i `mod` 300 == 0) (modifyIORef' receipts (acknowledge i))
      _ -> pure ()
  print =<< sequence
    [ Seq.length <$> readIORef window, Set.size <$> readIORef memo, length <$> readIORef batch
    , sum <$> readIORef counts, Map.size <$> readIORef clients, length <$> readIORef prefixes
    , (`seq` Map.size routes) <$> readIORef receipts ]
