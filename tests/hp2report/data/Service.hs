{-# LANGUAGE BangPatterns #-}
-- One request loop in leaky and healthy forms. Usage: Service FORM REQUESTS
module Main (main) where

import Control.Exception (evaluate)
import Control.Monad (forM_, when)
import Data.IORef
import qualified Data.IntMap.Strict as Map
import Debug.Trace (traceMarkerIO)
import System.Environment (getArgs)

render :: Int -> Int
render request = length (show [request .. request + 20])
{-# NOINLINE render #-}

-- Leaks a thunk for each request.
countLazily :: IORef Int -> Int -> IO ()
countLazily total size = modifyIORef total (+ size)
{-# NOINLINE countLazily #-}

remember :: IORef (Map.IntMap Int) -> Int -> Int -> IO ()
remember cache key size = modifyIORef' cache (Map.insert key size)
{-# NOINLINE remember #-}

main :: IO ()
main = do
  [form, count] <- getArgs
  let requests = read count
  total <- newIORef 0
  cache <- newIORef Map.empty
  traceMarkerIO "serving"
  forM_ [1 .. requests] $ \request -> do
    !size <- evaluate (render request)
    case form of
      "lazy-counter" -> countLazily total size
      "growing-cache" -> remember cache request size
      "strict-counter" -> modifyIORef' total (+ size)
      "bounded-cache" -> remember cache (request `mod` (requests `div` 3)) size
      "batches" -> do
        remember cache request size
        when (request `mod` (requests `div` 6 + 1) == 0) (writeIORef cache Map.empty)
      _ -> error "unknown form"
  readIORef total >>= print
  readIORef cache >>= print . Map.size
