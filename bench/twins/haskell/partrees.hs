-- Short-lived trees on every core beside one long-lived tree, bound by allocation.
-- Argument: trees (16384).
module Main (main) where

import Control.Parallel (par, pseq)
import System.Environment (getArgs)

data Tree = Leaf | Node !Int !Tree !Tree

build :: Int -> Int -> Tree
build key 0 = Node key Leaf Leaf
build key depth = Node key (build (2 * key) (depth - 1)) (build (2 * key + 1) (depth - 1))

count :: Tree -> Int
count Leaf = 0
count (Node key l r) = key `rem` 2 + count l + count r

churn :: Int -> Int -> Int -> Int
churn _ 0 total = total
churn depth n total = churn depth (n - 1) $! total + count (build n depth)

spread :: Int -> Int -> Int -> Int
spread depth first n
  | n <= 16 = churn depth n first
  | otherwise = b `par` (a `pseq` a + b)
  where
    half = n `div` 2
    a = spread depth first half
    b = spread depth (first + half) (n - half)

main :: IO ()
main = do
  [n] <- map read <$> getArgs
  let kept = build 1 16
  kept `seq` print (spread 12 0 n)
  print (count kept)
