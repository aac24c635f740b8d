-- Memo tables and knots: edit distances by a lazy array that refers to itself, and Hamming's
-- numbers by a stream that does. Argument: rounds (75).
module Main (main) where

import Data.Array (Array, listArray, (!))
import System.Environment (getArgs)

data Stream = Cell !Int Stream

side :: Int
side = 300
{-# INLINE side #-}

letter :: Int -> Int -> Int
letter seed i = (i * i + seed * i) `rem` 1009 `rem` 4

entry :: Array Int Int -> Int -> Int -> Int
entry table seed at
  | i == 0 || j == 0 = i + j
  | letter seed i == letter (seed + 1) j = diagonal
  | otherwise = 1 + min diagonal (min (table ! (at - 1)) (table ! (at - side)))
  where
    (i, j) = at `quotRem` side
    diagonal = table ! (at - side - 1)

distance :: Int -> Int
distance seed = table ! final
  where
    final = side * side - 1
    table = listArray (0, final) [entry table seed at | at <- [0 .. final]]

scale :: Int -> Stream -> Stream
scale k (Cell x rest) = Cell (k * x) (scale k rest)

merge :: Stream -> Stream -> Stream
merge a@(Cell x xs) b@(Cell y ys)
  | x < y = Cell x (merge xs b)
  | x > y = Cell y (merge a ys)
  | otherwise = Cell x (merge xs ys)

hamming :: Int -> Stream
hamming first = self
  where self = Cell first (merge (scale 2 self) (merge (scale 3 self) (scale 5 self)))

nth :: Int -> Stream -> Int
nth 0 (Cell x _) = x
nth n (Cell _ rest) = nth (n - 1) rest

rounds :: Int -> Int -> Int
rounds 0 total = total
rounds n total =
  rounds (n - 1) $! total + distance n + nth 9999 (hamming (1 + n `rem` 3)) `rem` 1000003

main :: IO ()
main = do
  [n] <- map read <$> getArgs
  print (rounds n 0)
