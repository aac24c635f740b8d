-- Backtracking parser combinators over lazily made text. NOINLINE keeps each parser a closure.
-- Argument: statements (30000).
module Main (main) where

import Data.Char (ord)
import System.Environment (getArgs)

data Input = End | Next !Char Input
data Result = Failure | Success !Int Input
type Parser = Input -> Result

shuffle :: Int -> Int
shuffle seed = seed * 48271 `rem` 2147483647

render :: Int -> Int -> Input -> Input
render seed depth rest
  | depth == 0 = Next (toEnum (49 + seed `rem` 9)) (Next (toEnum (48 + seed `rem` 10)) rest)
  | seed `rem` 3 == 0 = Next '(' (render left (depth - 1) (Next ')' rest))
  | otherwise = render left (depth - 1) (Next op (render (shuffle left) (depth - 1) rest))
  where
    left = shuffle seed
    op = if seed `rem` 3 == 1 then '+' else '*'

source :: Int -> Input
source 0 = End
source n = render (shuffle n) 7 (Next ';' (source (n - 1)))

yield :: Int -> Parser
yield value input = Success value input
{-# NOINLINE yield #-}

within :: Char -> Char -> Parser
within low high (Next c rest) | low <= c && c <= high = Success (ord c - ord low) rest
within _ _ _ = Failure
{-# NOINLINE within #-}

andThen :: Parser -> (Int -> Parser) -> Parser
andThen p continue input = case p input of
  Failure -> Failure
  Success value rest -> continue value rest
{-# NOINLINE andThen #-}

orElse :: Parser -> Parser -> Parser
orElse p q input = case p input of
  Failure -> q input
  success -> success
{-# NOINLINE orElse #-}

after :: Char -> Parser -> Parser
after c p input = case within c c input of
  Failure -> Failure
  Success _ rest -> p rest
{-# NOINLINE after #-}

closedBy :: Char -> Int -> Parser
closedBy c value = after c (yield value)
{-# NOINLINE closedBy #-}

-- Folds as many items as follow into the total. The operator 'd' appends a digit.
more :: Parser -> Char -> Int -> Parser
more item op total = andThen item (combine item op total) `orElse` yield total
{-# NOINLINE more #-}

combine :: Parser -> Char -> Int -> Int -> Parser
combine item op total x = more item op $! next `rem` 1000003
  where next = case op of { '+' -> total + x; '*' -> total * x; _ -> total * 10 + x }
{-# NOINLINE combine #-}

chain :: Char -> Parser -> Parser
chain op item = andThen item (more (after op item) op)
{-# NOINLINE chain #-}

expression :: Parser
expression = chain '+' (chain '*' (literal `orElse` after '(' (andThen expression (closedBy ')'))))
  where
    digit = within '0' '9'
    literal = andThen digit (more digit 'd')
{-# NOINLINE expression #-}

statements :: Parser -> Int -> Input -> Int
statements statement total input = case statement input of
  Failure -> total
  Success value rest -> (statements statement $! total + value) rest

main :: IO ()
main = do
  [n] <- map read <$> getArgs
  print (statements (andThen expression (closedBy ';')) 0 (source n))
