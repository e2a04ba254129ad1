-- Linked alone, this makes an executable that is small enough to fuzz.
module Seed where

data Chain = Link Int Chain | End

grow :: Int -> Chain
grow n = if n == 0 then End else Link (n * n) (grow (n - 1))
