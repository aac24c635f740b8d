-- Mutable arrays: a priority queue in an unboxed one feeds a hash table in a boxed one.
-- Argument: events (1000000).
module Main (main) where

import Data.Array.IO (IOArray, IOUArray, newArray, readArray, writeArray)
import System.Environment (getArgs)

data Bucket = Empty | Entry !Int !Int !Bucket

-- Puts the time in the place of the queue's earliest.
sink :: IOUArray Int Int -> Int -> Int -> IO ()
sink queue at time
  | left >= 4095 = writeArray queue at time
  | otherwise = do
      a <- readArray queue left
      b <- readArray queue (left + 1)
      if time <= min a b
        then writeArray queue at time
        else writeArray queue at (min a b) >> sink queue (if a <= b then left else left + 1) time
  where left = 2 * at + 1

bump :: Int -> Bucket -> Bucket
bump key Empty = Entry key 1 Empty
bump key (Entry k n rest)
  | k == key = Entry k (n + 1) rest
  | otherwise = Entry k n (bump key rest)

simulate :: IOUArray Int Int -> IOArray Int Bucket -> Int -> Int -> IO ()
simulate _ _ 0 _ = pure ()
simulate queue table n seed = do
  now <- readArray queue 0
  sink queue 0 (now + seed `rem` 100000)
  let key = (now + seed) `rem` 200003
  bucket <- readArray table (key `rem` 65536)
  writeArray table (key `rem` 65536) $! bump key bucket
  simulate queue table (n - 1) $! seed * 48271 `rem` 2147483647

weigh :: Bucket -> Int
weigh Empty = 0
weigh (Entry key n rest) = key * n + weigh rest

weighAll :: IOArray Int Bucket -> Int -> Int -> IO Int
weighAll _ 65536 total = pure total
weighAll table at total = do
  bucket <- readArray table at
  weighAll table (at + 1) $! total + weigh bucket

main :: IO ()
main = do
  [n] <- map read <$> getArgs
  queue <- newArray (0, 4094) 0
  table <- newArray (0, 65535) Empty
  simulate queue table n 1
  weighAll table 0 0 >>= print
