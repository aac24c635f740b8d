-- Exercises each rule of cost-centre stacks. centres.cpp is its twin.
module Main (main) where

import Control.Exception (evaluate)

data Box a = Box a

-- A cycle of calls cuts the stack back.
ping, pong, pang :: Int -> Int
ping n = {-# SCC "ping" #-} if n == 0 then 0 else 1 + (pong $! n - 1)
pong n = {-# SCC "pong" #-} 1 + pang n
pang n = {-# SCC "pang" #-} 1 + ping n
{-# NOINLINE ping #-}
{-# NOINLINE pong #-}
{-# NOINLINE pang #-}

leaf :: Int -> Int
leaf n = {-# SCC "leaf" #-} n + 1
{-# NOINLINE leaf #-}

-- A thunk runs under the stack that built it.
delay :: Int -> Box Int
delay n = {-# SCC "delay" #-} Box (leaf n)
{-# NOINLINE delay #-}

demand :: Box Int -> Int
demand box = {-# SCC "demand" #-} case box of Box n -> n `seq` leaf n
{-# NOINLINE demand #-}

-- A function's stack is merged into its caller's.
close :: Int -> Box (Int -> Int)
close n = {-# SCC "close" #-} {-# SCC "inner" #-} Box (\m -> leaf $! m + n)
{-# NOINLINE close #-}

apply :: Box (Int -> Int) -> Int -> Int
apply box n = {-# SCC "apply" #-} case box of Box f -> 1 + f n
{-# NOINLINE apply #-}

-- A function that a CAF built leaves the CAF out.
constant :: Box (Int -> Int)
constant = close 1
{-# NOINLINE constant #-}

outer :: Int -> Int
outer n = {-# SCC "outer" #-}
  case ping n of
    0 -> 0
    a -> case delay a of
      box@(Box _) -> case close a of
        function@(Box _) -> demand box + apply function a + apply function n + apply constant a
{-# NOINLINE outer #-}

main :: IO ()
main = getLine >>= evaluate . read >>= print . outer
