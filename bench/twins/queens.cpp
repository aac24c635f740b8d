// The twin of haskell/queens.hs: lazy search with function closures.
#include "twin.hpp"

using namespace dragnet;

namespace {

struct Queen {
  long column;
  Ref<Queen> rest;
};
using Board = Ref<Queen>;
using Boards = ListCell<Board>;

DRAGNET_INLINE Boards append(Boards xs, List<Board> ys) {
  SCC();
  if (!xs) return ys;
  auto [x, rest] = xs.take();
  return NEW(Cons<Board>{std::move(x), LAZY(append, std::move(rest), std::move(ys))});
}

DRAGNET_INLINE Boards bind(Fun<Boards(Board)> f, Boards xs) {
  SCC();
  if (!xs) return nil;
  auto [x, rest] = xs.take();
  Boards first = f(std::move(x));
  return append(std::move(first), LAZY(::bind, std::move(f), std::move(rest)));
}

inline bool safe(long x, long d, const Board& board) {
  SCC();
  for (const Queen* q = board.get(); q != nullptr; q = q->rest.get(), ++d, SCC_AGAIN()) {
    if (x == q->column || x == q->column + d || x == q->column - d) return false;
  }
  return true;
}

Boards extend(long n, long x, Board board) {
  SCC();
  for (; x <= n; ++x, SCC_AGAIN()) {
    if (!safe(x, 1, board)) continue;
    return NEW(Cons<Board>{NEW(Queen{x, board}), LAZY(extend, n, x + 1, std::move(board))});
  }
  return nil;
}

Boards solutions(long n, long row) {
  SCC();
  if (row == 0) return NEW(Cons<Board>{nil, nil});
  return ::bind(FUN(extend, n, 1L), solutions(n, row - 1));
}

long size(long acc, Boards xs) {
  SCC();
  for (; xs; ++acc, SCC_AGAIN()) xs = list::rest(std::move(xs));
  return acc;
}

}  // namespace

int main(int argc, char** argv) {
  return twin_main(argc, argv, [](long n) {
    SCC();
    print(size(0, solutions(n, n)));
  });
}
