-- Keeps every kind of object that a heap can hold, and then works, or waits, until its input ends.
-- Usage: zoo busy|idle     It prints "ready", and at the end a sum that depends on all that it kept.
{-# LANGUAGE BangPatterns, CPP, ExistentialQuantification, MagicHash, UnboxedTuples #-}
module Main (main) where

import Control.Concurrent
import Control.Concurrent.STM
import Control.Exception
import Control.Monad
import Data.Array
import Data.Array.IO
import qualified Data.ByteString.Char8 as Bytes
import Data.IORef
import qualified Data.Map as Map
import Foreign hiding (newArray, void)
import GHC.Compact
import GHC.Conc (labelThread)
import GHC.Exts
import GHC.IO (IO (..))
import System.Environment (getArgs)
import System.IO
import System.IO.Unsafe (unsafePerformIO)
import System.Mem.StableName
import System.Mem.Weak
import System.Timeout (timeout)

data Small = Small (SmallMutableArray# RealWorld Int) (SmallArray# Int)
data Kept = forall a. Kept a

secret :: IORef [String]
secret = unsafePerformIO (newIORef [])
{-# NOINLINE secret #-}

-- | Its arguments are too many, and too mixed, for the runtime's common shapes.
mixed :: [Int] -> Double# -> [Int] -> Int# -> [Int] -> Float# -> [Int] -> [Int] -> Int -> Int
mixed a b c d e f g h i = sum (concat [a, c, e, g, h]) + truncate (D# b) + I# d + truncate (F# f) + i
{-# NOINLINE mixed #-}

-- | Byte code, as GHCi makes it, and its application. Neither is ever run.
byteCode :: Int -> IO Kept
byteCode n = IO $ \s -> case newByteArray# 8# s of
  (# t, blank #) -> case unsafeFreezeByteArray# blank (writeIntArray# blank 0# 0# t) of
    (# u, zero #) -> case newArray# 2# (Just n) u of
      (# v, array' #) -> case unsafeFreezeArray# array' v of
        (# w, pointers #) -> case newBCO# zero zero pointers 0# zero w of
          (# x, code #) -> case mkApUpd0# code of (# thunk #) -> (# x, Kept thunk #)

apply :: (a -> b) -> a -> IO b
apply f x = evaluate (f x)
{-# NOINLINE apply #-}

-- | Blocks under so many frames that its stack has several chunks.
deep :: MVar () -> Int -> IO Int
deep gate 0 = 0 <$ readMVar gate
deep gate n = do
  let !own = Just n
  below <- deep gate (n - 1)
  pure $! below + length (show own)

small :: Int -> IO Small
small n = IO $ \s -> case newSmallArray# 5# (n + 1) s of
  (# t, a #) -> case newSmallArray# 3# (n + 2) t of
    (# u, b #) -> case unsafeFreezeSmallArray# b u of (# v, c #) -> (# v, Small a c #)

continuation :: Int -> IO Kept
#if __GLASGOW_HASKELL__ >= 906
continuation n = IO $ \s -> case newPromptTag# s of
  (# t, tag #) -> prompt# tag (\u -> case control0# tag (\k v -> (# v, Kept k #)) u of (# v, x #) -> (# v, Kept (x + n) #)) t
#else
continuation = pure . Kept
#endif

foreign import ccall "wrapper" wrap :: IO Int -> IO (FunPtr (IO Int))

main :: IO ()
main = do
  [mode] <- getArgs
  let n = length mode * 1000
  gate <- newEmptyMVar
  flag <- newTVarIO False
  writeIORef secret $! force' ["hunter" ++ show n]
  let text = Bytes.pack ("hunter" ++ show n)
      stuck = unsafePerformIO (readMVar gate >> pure n)
      (front, back) = unsafePerformIO (readMVar gate >> pure (n, text))
      interrupted = sum [1 .. toInteger n * 1000000000]
  threads <- mapM forkIO
    [ void (deep gate (5 * n)), atomically ((readTVar flag >>= check) `orElse` retry), void (evaluate stuck)
    , void (evaluate (stuck + 1)), threadDelay maxBound, pure (), readMVar gate `catch` \ThreadKilled -> print n ]
  masked <- uninterruptibleMask_ (forkIO (readMVar gate))
  thrower <- forkIO (killThread masked)
  mapM_ (`labelThread` "deep-one") (take 1 threads)
  _ <- timeout 2000 (evaluate interrupted)
  pinned <- forM [1 .. 50] $ \i -> evaluate (Bytes.replicate i 'x')
  kept <- sequence
    [ Kept <$> evaluate (Map.fromList [(i, show i) | i <- [1 .. n]]), Kept <$> evaluate (listArray (1, n) [n ..])
    , Kept <$> (newArray (1, 300000) n :: IO (IOArray Int Int)), Kept <$> (newArray (1, 400000) n :: IO (IOUArray Int Int))
    , Kept <$> small n, Kept <$> (apply (mixed [n] 1.5## [n, 1] 2# [n, 2] 3.5# [n, 3]) [n, 4]), Kept <$> apply (apply (,,)) n
    , Kept <$> compact [1 .. n], Kept <$> makeStableName gate, Kept <$> mkWeakIORef secret (print n)
    , Kept <$> mkWeak gate (Just n) (Just (print n)), Kept <$> (mallocBytes 8 >>= newForeignPtr finalizerFree :: IO (ForeignPtr ()))
    , Kept <$> newStablePtr (Just n), Kept <$> wrap (pure n), continuation n, byteCode n, Kept <$> newChan
    , pure (Kept front), pure (Kept back), Kept <$> evaluate text
    , pure (Kept (interrupted, pinned, threads, thrower)) ]
  putStrLn "ready" >> hFlush stdout
  done <- newEmptyMVar
  _ <- forkIO (getContents >>= evaluate . length >> putMVar done ())
  let work !i = isEmptyMVar done >>= \goesOn -> when goesOn (evaluate (length (show (2 ^ (200 + i `mod` 9 :: Int) :: Integer))) >> work (i + 1))
  if mode == "busy" then work 0 else readMVar done
  _ <- newStablePtr (kept, gate, flag)
  print . (+ length kept) . length . concat =<< readIORef secret
 where
  force' strings = length (concat strings) `seq` strings
