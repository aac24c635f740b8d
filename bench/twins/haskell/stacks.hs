-- Thousands of cost-centre stacks: seven functions call each other in pseudo-random order to grow
-- half-lazy trees, the first of which is kept. Argument: trees (100).
module Main (main) where

import System.Environment (getArgs)

data Tree = Leaf | Node !Int !Tree Tree

-- INLINE functions get no cost centre. One that all seven shared would fold their stacks together.
pick :: Int -> Int -> Tree
pick seed depth = case seed `rem` 7 of
  0 -> red seed depth
  1 -> orange seed depth
  2 -> yellow seed depth
  3 -> green seed depth
  4 -> blue seed depth
  5 -> indigo seed depth
  _ -> violet seed depth
{-# INLINE pick #-}

grow :: Int -> Int -> Int -> Tree
grow colour seed depth
  | depth == 0 = Leaf
  | otherwise = Node colour (pick (seed * 48271 `rem` 2147483647) (depth - 1))
                            (pick (seed * 16807 `rem` 2147483629) (depth - 1))
{-# INLINE grow #-}

red, orange, yellow, green, blue, indigo, violet :: Int -> Int -> Tree
red seed depth = grow 1 seed depth
orange seed depth = grow 2 seed depth
yellow seed depth = grow 3 seed depth
green seed depth = grow 4 seed depth
blue seed depth = grow 5 seed depth
indigo seed depth = grow 6 seed depth
violet seed depth = grow 7 seed depth

weigh :: Tree -> Int
weigh Leaf = 0
weigh (Node colour l r) = colour + weigh l + weigh r

forest :: Int -> Int -> Int
forest 0 total = total
forest n total = forest (n - 1) $! total + weigh (pick n 16)

main :: IO ()
main = do
  [n] <- map read <$> getArgs
  let kept = pick (n + 1) 17
  print (weigh kept)
  print (forest n 0)
  print (weigh (Node n kept Leaf))
