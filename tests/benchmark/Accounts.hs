-- Holds three objects for each of so many keys, says "ready", and waits for a line.
module Main (main) where

import qualified Data.IntMap.Strict as IntMap
import Data.List (foldl')
import System.Environment (getArgs)
import System.IO
import System.Mem (performMajorGC)

data Account = Account !Int !Int

main :: IO ()
main = do
  [count] <- map read <$> getArgs
  let scattered i = i * 2654435761 `mod` 4294967291
      accounts = foldl' (\known i -> IntMap.insert (scattered i) (Account i 0) known) IntMap.empty [1 .. count]
  accounts `seq` performMajorGC
  putStrLn "ready" >> hFlush stdout
  _ <- getLine
  print (IntMap.size accounts)
