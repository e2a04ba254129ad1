{-# LANGUAGE DeriveAnyClass, OverloadedStrings #-}
-- A JSON order service, driven over loopback by its own client.
-- Usage: Orders VARIANT [PERCENT]
--   healthy:   base cache warmup bursty phases
--   leaking:   thunks sessions slices threads queue hooks slow late
--   costlier:  fat copy spike
module Main (main) where

import Control.Concurrent
import Control.Concurrent.STM
import Control.Exception (evaluate)
import Control.Monad
import Data.Aeson
import qualified Data.ByteString.Char8 as B
import qualified Data.ByteString.Lazy as L
import qualified Data.HashMap.Strict as H
import Data.IORef
import qualified Data.IntMap.Strict as I
import Data.Text (Text)
import qualified Data.Text as T
import GHC.Generics (Generic)
import qualified Network.HTTP.Client as C
import Network.HTTP.Types (status200, status400)
import Network.Wai
import Network.Wai.Handler.Warp (testWithApplication)
import System.Environment (getArgs)

data Order = Order {number :: !Int, customer :: !Text, items :: ![Item], note :: !Text}
  deriving (Generic, FromJSON, ToJSON)
data Item = Item {sku :: !Int, quantity :: !Int} deriving (Generic, FromJSON, ToJSON)
data Product = Product {title :: !Text, price :: !Int, supplier :: !(Maybe Supplier)}
data Supplier = Supplier !Int !Int !Int !Int !Int
data Session = Session !Int !Int
data Audit = Audit !Int !Int !Text
data Dispute = Dispute !Int !Int
data Retry = Retry !Int !Int !Text
data Row = Row !Int !Int !Text

data Shop = Shop
  { variant :: String, total :: Int, closing :: TVar Bool, audits :: TQueue Audit
  , catalog, snapshot :: IORef (H.HashMap Int Product), revenue :: IORef Int
  , sessions :: IORef (H.HashMap Text Session), receipts :: IORef (I.IntMap Value)
  , prefixes :: IORef [B.ByteString], hooks :: IORef [Int -> IO ()]
  , disputes :: IORef [Dispute], retries :: IORef (I.IntMap Retry), report :: IORef [Row] }

catalogSize :: Int
catalogSize = 30000

label :: String -> Int -> Text
label prefix n = T.pack (prefix ++ show n)

loadProducts :: Bool -> [Int] -> H.HashMap Int Product -> H.HashMap Int Product
loadProducts detailed keys known = foldl' add known keys
  where add m k = H.insert k (Product (label "product " k) (100 + k `mod` 900) (details k)) m
        details k = if detailed then Just $! lookupSupplier k else Nothing

lookupSupplier :: Int -> Supplier
lookupSupplier k = Supplier k (k `mod` 97) (k `mod` 14) (k `mod` 50) (k * 3)

snapshotCatalog :: H.HashMap Int Product -> H.HashMap Int Product
snapshotCatalog = H.map (\p -> p {title = T.copy (title p)})

addRevenue :: Shop -> Int -> Int -> IO ()
addRevenue shop n amount
  | variant shop == "thunks" = modifyIORef (revenue shop) (+ taxed)
  | otherwise = modifyIORef' (revenue shop) (+ taxed)
  where taxed = amount + amount * (15 + n `mod` 7) `div` 100

openSession :: Shop -> Int -> Int -> IO ()
openSession shop n amount = modifyIORef' (sessions shop) (expire . H.insert (token n) (Session n amount))
  where token = label "session-"
        expire = if variant shop == "sessions" then id else H.delete (token (n - 200))

-- Keeps the first bytes of some requests for debugging.
rememberPrefix :: Shop -> B.ByteString -> IO ()
rememberPrefix shop body = do
  prefix <- evaluate (B.take 16 body)
  modifyIORef' (prefixes shop) (prefix :)

watchShipment :: Shop -> Int -> IO ()
watchShipment shop n = void . forkIO $ do
  when (variant shop == "threads") . atomically $ readTVar (closing shop) >>= check
  when (n < 0) (print n)

writeAudit :: Shop -> Order -> Int -> IO ()
writeAudit shop order amount = atomically $ do
  writeTQueue (audits shop) $! Audit (number order) amount (customer order)
  unless (variant shop == "queue" && odd (number order)) . void $ readTQueue (audits shop)

subscribe :: Shop -> Int -> Int -> IO ()
subscribe shop n amount = modifyIORef' (hooks shop) ((\limit -> when (amount > limit) (print (n, amount))) :)

fileDispute :: Shop -> Int -> Int -> IO ()
fileDispute shop n amount = let !d = Dispute n amount in modifyIORef' (disputes shop) (d :)

scheduleRetry :: Shop -> Int -> Int -> IO ()
scheduleRetry shop n amount = modifyIORef' (retries shop) (I.insert n (Retry n amount (label "payment timeout " n)))

cacheReceipt :: Shop -> Int -> Value -> IO ()
cacheReceipt shop n receipt = modifyIORef' (receipts shop) (I.delete (n - 5500) . I.insert n receipt)

buildReport :: Shop -> Int -> Int -> IO ()
buildReport shop n size = writeIORef (report shop) $! foldl' add [] [1 .. size]
  where add rows k = let !row = Row k n (label "line " k) in row : rows

placeOrder :: Shop -> B.ByteString -> Order -> IO Value
placeOrder shop body order = do
  products <- readIORef (catalog shop)
  let !n = number order
      !amount = sum [quantity i * maybe 0 price (H.lookup (sku i) products) | i <- items order]
      !receipt = object ["order" .= n, "amount" .= amount, "customer" .= customer order]
      every k = n `mod` k == 0
  addRevenue shop n amount
  openSession shop n amount
  writeAudit shop order amount
  when (every 8) (watchShipment shop n)
  case variant shop of
    "cache" -> cacheReceipt shop n receipt
    "warmup" | n < 8800 -> modifyIORef' (catalog shop) (loadProducts False [catalogSize + 2 * n + k | k <- [0, 1]])
    "bursty" | n * n `div` 100 `mod` 7 < 3 && every 300 -> buildReport shop n (2000 + n * 7919 `mod` 17000)
             | every 300 -> buildReport shop n 0
    "phases" | every 2100 -> buildReport shop n (if every 4200 then 0 else 25000)
    "spike" | n `mod` 4000 == 1600 -> buildReport shop n 42000
            | n `mod` 4000 == 2400 -> buildReport shop n 0
    "slices" | every 4 -> rememberPrefix shop body
    "hooks" -> subscribe shop n amount
    "slow" | every 10 -> fileDispute shop n amount
    "late" | 2 * n > total shop -> scheduleRetry shop n amount
    _ -> pure ()
  pure receipt

application :: Shop -> Application
application shop request respond = do
  body <- B.copy . L.toStrict <$> strictRequestBody request
  case eitherDecodeStrict' body of
    Left problem -> respond (responseLBS status400 [] (encode problem))
    Right order -> placeOrder shop body order >>= respond . responseLBS status200 [] . encode

runClient :: Int -> Int -> IO ()
runClient requests port = do
  manager <- C.newManager (C.managerSetProxy C.noProxy C.defaultManagerSettings)
  target <- C.parseUrlThrow ("POST http://127.0.0.1:" ++ show port ++ "/orders")
  forM_ [1 .. requests] $ \n -> do
    let basket = [Item (n * k * 7919 `mod` catalogSize) k | k <- [1 .. 2 + n `mod` 9]]
        order = Order n (label "customer " (n `mod` 977)) basket (T.replicate 30 "leave at the door ")
    C.httpLbs target {C.requestBody = C.RequestBodyLBS (encode order)} manager

main :: IO ()
main = do
  name : rest <- getArgs
  let requests = 160 * foldr (const . read) 100 rest
      !products = loadProducts (name == "fat") [0 .. catalogSize - 1] H.empty
      !backup = if name == "copy" then snapshotCatalog products else H.empty
  shop <- Shop name requests <$> newTVarIO False <*> newTQueueIO <*> newIORef products <*> newIORef backup
    <*> newIORef 0 <*> newIORef H.empty <*> newIORef I.empty <*> newIORef [] <*> newIORef []
    <*> newIORef [] <*> newIORef I.empty <*> newIORef []
  testWithApplication (pure (application shop)) (runClient requests)
  readIORef (hooks shop) >>= mapM_ ($ maxBound)
  print =<< sequence
    [ readIORef (revenue shop), length <$> readIORef (snapshot shop), length <$> readIORef (disputes shop)
    , length <$> readIORef (prefixes shop), length <$> readIORef (retries shop) ]
  atomically (writeTVar (closing shop) True)
