module Catalogue (Book (..), Catalogue, stock, describe) where

import qualified Data.IntMap.Strict as IntMap

data Book = Book { shelf :: !Int, pages :: !Int }

type Catalogue = IntMap.IntMap Book

stock :: Int -> Catalogue
stock count = IntMap.fromList [(number, Book (number `mod` 97) (80 + number `mod` 400)) | number <- [0 .. count - 1]]

-- | The page that a visitor is shown.
describe :: Catalogue -> Int -> String
describe books number = concatMap show [shelf book .. shelf book + pages book]
  where book = books IntMap.! (number `mod` 20000)
