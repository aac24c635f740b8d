-- Fibonacci in parallel, bound by computation. Argument: n (42).
module Main (main) where

import Control.Parallel (par, pseq)
import System.Environment (getArgs)

fib :: Int -> Int
fib n = if n < 2 then n else fib (n - 1) + fib (n - 2)

parfib :: Int -> Int
parfib n
  | n <= 24 = fib n
  | otherwise = b `par` (a `pseq` a + b)
  where
    a = parfib (n - 1)
    b = parfib (n - 2)

main :: IO ()
main = do
  [n] <- map read <$> getArgs
  print (parfib n)
