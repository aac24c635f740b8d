-- A call-by-need interpreter with environments. Each letrec leaves a dead cycle behind.
-- Argument: calls of the interpreted program (16000).
module Main (main) where

import System.Environment (getArgs)

data Op = Plus | Minus | Less
data Expr
  = Lit !Int | Var !Int | Lam !Expr | App !Expr !Expr | Rec !Expr !Expr
  | Prim !Op !Expr !Expr | If !Expr !Expr !Expr
data Value = Number !Int | Procedure !Env !Expr
data Env = Top | Binding Value !Env

fetch :: Int -> Env -> Value
fetch _ Top = error "unbound variable"
fetch 0 (Binding value _) = value
fetch i (Binding _ outer) = fetch (i - 1) outer

number :: Value -> Int
number (Number n) = n
number _ = error "not a number"

arithmetic :: Op -> Int -> Int -> Int
arithmetic Plus a b = a + b
arithmetic Minus a b = a - b
arithmetic Less a b = if a < b then 1 else 0

apply :: Value -> Value -> Value
apply (Procedure env body) argument = eval (Binding argument env) body
apply _ _ = error "not a procedure"

eval :: Env -> Expr -> Value
eval env expr = env `seq` case expr of
  Lit n -> Number n
  Var i -> fetch i env
  Lam body -> Procedure env body
  App f a -> apply (eval env f) (eval env a)
  Rec bound body -> let inner = Binding (eval inner bound) env in eval inner body
  Prim op a b -> Number (arithmetic op (number (eval env a)) (number (eval env b)))
  If test yes no -> eval env (if number (eval env test) /= 0 then yes else no)

-- \x -> letrec fib = ... in letrec count = \k -> if k < 1 then fib x else 1 + count (k - 1)
-- in count 20
program :: Expr
program = Lam (Rec fib (Rec count (App (Var 0) (Lit 20))))
  where
    below n = Prim Less (Var 0) (Lit n)
    again n = App (Var 1) (Prim Minus (Var 0) (Lit n))
    fib = Lam (If (below 2) (Var 0) (Prim Plus (again 1) (again 2)))
    count = Lam (If (below 1) (App (Var 2) (Var 3)) (Prim Plus (Lit 1) (again 1)))
{-# NOINLINE program #-}

calls :: Value -> Int -> Int -> Int
calls _ 0 total = total
calls f n total = calls f (n - 1) $! total + number (apply f $! Number (n `rem` 16))

main :: IO ()
main = do
  [n] <- map read <$> getArgs
  print (calls (eval Top program) n 0)
