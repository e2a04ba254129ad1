{-# LANGUAGE OverloadedStrings #-}
-- Indexes generated CSV access logs: one thread produces chunks, another parses and indexes them.
-- Usage: Indexer VARIANT [PERCENT]
--   healthy:   base cache warmup bursty phases
--   leaking:   thunks visitors slices threads queue history slow late
--   costlier:  fat copy spike
module Main (main) where

import Control.Concurrent.Async
import Control.Concurrent.STM
import Control.Monad
import qualified Data.Attoparsec.ByteString.Char8 as A
import qualified Data.ByteString.Char8 as B
import qualified Data.ByteString.Lazy as L
import qualified Data.ByteString.Short as S
import qualified Data.Csv as Csv
import Data.Foldable (toList)
import qualified Data.IntPSQ as Q
import qualified Data.Map.Lazy as Lazy
import qualified Data.Map.Strict as M
import Data.Sequence (Seq, (|>))
import qualified Data.Sequence as Seq
import qualified Data.Set as Set
import System.Environment (getArgs)

data Hit = Hit {time, client :: !Int, section :: !B.ByteString, page, status, bytes :: !Int}
data Network = Network !Int !S.ShortByteString | Located !Int !S.ShortByteString !Location
data Location = Location !Double !Double !Int !Int
data Visit = Visit !Int !Int
data Posting = Posting !Int !Int !Int
data Alert = Alert !Int !Int !Int
data Failure = Failure !Int !Int deriving (Eq, Ord)

data Index = Index
  { networks, replica :: !(M.Map Int Network), traffic :: !(M.Map Int Int)
  , visitors :: !(Q.IntPSQ Int Visit), titles :: !(Q.IntPSQ Int S.ShortByteString)
  , samples :: ![B.ByteString], checkpoints :: ![M.Map Int Int], pending :: !(Seq Posting)
  , failures :: !(Set.Set Failure), orphans :: !(M.Map Int Posting) }

rowsPerChunk, networkCount :: Int
rowsPerChunk = 250
networkCount = 60000

scramble :: Int -> Int
scramble n = (n * n `mod` 1000003 * 48271 + n * 7919) `mod` 2147483647

generateChunk :: Int -> B.ByteString
generateChunk c = L.toStrict (Csv.encode (map row [c * rowsPerChunk .. (c + 1) * rowsPerChunk - 1]))
  where row t = (t, t `div` 12, request (scramble t), if scramble t `mod` 40 == 0 then 500 else 200 :: Int, scramble t `mod` 9000)
        request r = B.concat ["GET /", ["docs", "blog", "shop"] !! (r `mod` 3), "/", B.pack (show (r `mod` 50000)), " HTTP/1.1"]

parseChunk :: B.ByteString -> Either String [Hit]
parseChunk chunk = Csv.decode Csv.NoHeader (L.fromStrict chunk) >>= traverse hit . toList
  where hit (t, who, request, code, size) = do
          (dir, p) <- A.parseOnly requestLine request
          pure $! Hit t who dir p code size
        requestLine = (,) <$> ("GET /" *> A.takeTill (== '/')) <*> ("/" *> A.decimal <* " HTTP/1.1")

shortName :: String -> Int -> S.ShortByteString
shortName prefix n = S.toShort (B.pack (prefix ++ show n))

loadNetworks :: Bool -> [Int] -> M.Map Int Network -> M.Map Int Network
loadNetworks located keys known = foldl' (\m k -> M.insert k (network k) m) known keys
  where network k | located = Located k (shortName "AS" k) (locate k)
                  | otherwise = Network k (shortName "AS" k)

locate :: Int -> Location
locate k = let x = fromIntegral k in Location (x / 700) (x / 400) (k `mod` 200) k

replicateNetworks :: M.Map Int Network -> M.Map Int Network
replicateNetworks = M.mapWithKey (\k _ -> Network k (shortName "AS" k))

countTraffic :: Bool -> Hit -> M.Map Int Int -> M.Map Int Int
countTraffic lazy Hit {page = p, bytes = size}
  | lazy && p `mod` 8 == 0 = Lazy.insertWith (+) (p `mod` 512) size
  | otherwise = M.insertWith (+) (p `mod` 512) size

trackVisitor :: Bool -> Hit -> Q.IntPSQ Int Visit -> Q.IntPSQ Int Visit
trackVisitor keep hit = expire . Q.insert (client hit) (time hit) visit
  where !visit = Visit (page hit) (bytes hit)
        expire q | not keep, Just (_, seen, _) <- Q.findMin q, seen < time hit - 3000 = Q.deleteMin q
                 | otherwise = q

cacheTitle :: Hit -> Q.IntPSQ Int S.ShortByteString -> Q.IntPSQ Int S.ShortByteString
cacheTitle hit = evict . (Q.insert (page hit) (time hit) $! shortName "Title of page " (page hit))
  where evict q | Just (_, used, _) <- Q.findMin q, used < time hit - 90000 = Q.deleteMin q
                | otherwise = q

keepSample :: B.ByteString -> [B.ByteString] -> [B.ByteString]
keepSample chunk rest = let !firstLine = B.takeWhile (/= '\r') chunk in firstLine : rest

bufferPostings :: [Hit] -> Seq Posting -> Seq Posting
bufferPostings hits buffer = foldl' (\s h -> (s |>) $! Posting (page h) (time h) (client h)) buffer hits

noteFailure :: Hit -> Set.Set Failure -> Set.Set Failure
noteFailure hit = Set.insert (Failure (time hit) (page hit))

parkOrphan :: Hit -> M.Map Int Posting -> M.Map Int Posting
parkOrphan hit = M.insert (time hit) (Posting (page hit) (time hit) (client hit))

raiseAlerts :: TQueue Alert -> [Hit] -> STM ()
raiseAlerts alerts hits = forM_ hits $ \h ->
  when (bytes h > 7500) (writeTQueue alerts $! Alert (time h) (client h) (bytes h))

-- Reports on a chunk once the run is over.
startWatchdog :: TVar Bool -> Int -> IO (Async ())
startWatchdog done c = async (atomically (readTVar done >>= check) >> when (c < 0) (print c))

indexChunk :: String -> Int -> Int -> B.ByteString -> [Hit] -> Index -> Index
indexChunk variant chunks c chunk hits old = case variant of
  "cache" -> new {titles = each cacheTitle (titles new) (take 80 hits)}
  "warmup" | c < 700 -> new {networks = loadNetworks False [networkCount + 60 * c + k | k <- [0 .. 59]] (networks new)}
  "bursty" | scramble (c `div` 35) `mod` 5 < 2 -> buffer 2
           | otherwise -> new {pending = Seq.drop 900 (pending new)}
  "phases" | odd (c `div` 160) -> if length (pending new) < 70000 then buffer 20 else new
           | otherwise -> new {pending = Seq.empty}
  "spike" | c `mod` 300 `elem` [150 .. 165] -> buffer 35
          | c `mod` 300 == 215 -> new {pending = Seq.empty}
  "slices" | c `mod` 4 == 0 -> new {samples = keepSample chunk (samples new)}
  "history" | c `mod` 10 == 0, !counts <- traffic new -> new {checkpoints = counts : checkpoints new}
  "slow" -> new {failures = each noteFailure (failures new) (take (1 + c `mod` 2) (filter ((== 500) . status) hits))}
  "late" | 2 * c > chunks -> new {orphans = each parkOrphan (orphans new) (take 30 hits)}
  _ -> new
  where each step = foldl' (flip step)
        buffer copies = new {pending = bufferPostings (concat (replicate copies hits)) (pending new)}
        new = old { traffic = each (countTraffic (variant == "thunks")) (traffic old) hits
                  , visitors = each (trackVisitor (variant == "visitors")) (visitors old) hits }

main :: IO ()
main = do
  variant : rest <- getArgs
  input <- newTBQueueIO 4
  alerts <- newTQueueIO
  done <- newTVarIO False
  let chunks = 12 * foldr (const . read) 100 rest
      known = loadNetworks (variant == "fat") [0 .. networkCount - 1] M.empty
      spare = if variant == "copy" then replicateNetworks known else M.empty
      !start = Index known spare M.empty Q.empty Q.empty [] [] Seq.empty Set.empty M.empty
      produce = forM_ [1 .. chunks] $ \c -> atomically . writeTBQueue input $! generateChunk c
      consume index c = do
        chunk <- atomically (readTBQueue input)
        watchdog <- startWatchdog done c
        hits <- either fail pure (parseChunk chunk)
        atomically (raiseAlerts alerts hits)
        atomically $ if variant == "queue" then replicateM_ 15 (tryReadTQueue alerts) else void (flushTQueue alerts)
        unless (variant == "threads") (cancel watchdog)
        pure $! indexChunk variant chunks c chunk hits index
  (_, index) <- concurrently produce (foldM consume start [1 .. chunks])
  unread <- atomically (writeTVar done True >> flushTQueue alerts)
  print [ length (networks index), length (replica index), sum (traffic index), length (visitors index)
        , length (titles index), length (samples index), length (checkpoints index), length (pending index)
        , length (failures index), length (orphans index), length unread ]
