// What the sequential and parallel tree twins share.
#pragma once

#include "twin.hpp"

struct Node {
  long key;
  dragnet::Ref<Node> left;
  dragnet::Ref<Node> right;
};
using Tree = dragnet::Ref<Node>;

inline Tree build(long key, long depth) {
  SCC();
  if (depth == 0) return NEW(Node{key, dragnet::nil, dragnet::nil});
  return NEW(Node{key, build(2 * key, depth - 1), build(2 * key + 1, depth - 1)});
}

inline long count(Tree tree) {
  SCC();
  if (!tree) return 0;
  auto [key, l, r] = tree.take();
  return key % 2 + count(std::move(l)) + count(std::move(r));
}

inline long churn(long depth, long n, long total) {
  SCC();
  for (; n != 0; --n, SCC_AGAIN()) total += count(build(n, depth));
  return total;
}
