// A persistent ordered map: a weight-balanced tree, strict in its keys and spine. For lazy values
// use Map<K, Lazy<V>>. The empty map is nil. Moving a map into an update reuses its nodes.
#pragma once

#include <compare>
#include <optional>

#include "dragnet/array.hpp"
#include "dragnet/list.hpp"

namespace dragnet {

template <class K, class V>
struct MapNode {
  using Key = K;
  using Value = V;

  long size;
  K key;
  V value;
  Ref<MapNode> left;
  Ref<MapNode> right;
};

template <class K, class V>
using Map = Ref<MapNode<K, V>>;

namespace map {

template <class Node>
long size(const Ref<Node>& tree) {
  return tree ? tree->size : 0;
}

namespace nodes {

// A key that is a handle is ordered by its value.
template <class K>
auto compare(const K& a, const K& b) {
  if constexpr (std::same_as<K, Text>) {
    return a->view() <=> b->view();
  } else if constexpr (detail::Handle<K>) {
    return *a <=> *b;
  } else {
    return a <=> b;
  }
}

template <class Node>
Ref<Node> join(Node node) {
  node.size = size(node.left) + 1 + size(node.right);
  return DRAGNET_NEW(std::move(node));
}

// Lifts the child on one side of `node` above it.
template <class Node>
Node rotate(Node node, Ref<Node> Node::*side, Ref<Node> Node::*other) {
  Node child = (node.*side).take();
  node.*side = std::move(child.*other);
  child.*other = join(std::move(node));
  return child;
}

// After one insertion or removal. 3 and 2 are the only whole-number ratios that keep the invariant.
template <class Node>
Ref<Node> balance(Node node) {
  auto heavy = &Node::left;
  auto light = &Node::right;
  if (size(node.left) < size(node.right)) std::swap(heavy, light);
  if (size(node.*heavy) + 1 <= 3 * (size(node.*light) + 1)) return join(std::move(node));

  const Node& child = *(node.*heavy);
  if (size(child.*light) + 1 >= 2 * (size(child.*heavy) + 1)) {
    node.*heavy = join(rotate((node.*heavy).take(), light, heavy));
  }
  return join(rotate(std::move(node), heavy, light));
}

// Moves the least entry of a tree into `into`.
template <class Node>
Ref<Node> extract_least(Ref<Node> tree, Node& into) {
  Node node = tree.take();
  if (!node.left) {
    into.key = std::move(node.key);
    into.value = std::move(node.value);
    return std::move(node.right);
  }
  node.left = extract_least(std::move(node.left), into);
  return balance(std::move(node));
}

template <class Node, class Entry = std::pair<typename Node::Key, typename Node::Value>>
ListCell<Entry> entries_before(Ref<Node> tree, List<Entry> after) {
  for (; tree; tree = tree->left) {
    after = DRAGNET_NEW(
        Cons<Entry>{{tree->key, tree->value},
                    DRAGNET_LAZY(nodes::entries_before, tree->right, std::move(after))});
  }
  return after;
}

}  // namespace nodes

// Null if the key is absent. The pointer lasts as long as the map.
template <class Node>
const typename Node::Value* find(const Ref<Node>& tree, const typename Node::Key& key) {
  for (const Node* node = tree.get(); node != nullptr;) {
    const auto order = nodes::compare(key, node->key);
    if (order == 0) return &node->value;
    node = (order < 0 ? node->left : node->right).get();
  }
  return nullptr;
}

// Gives the key the value `change(old)`, where `old` is a std::optional.
template <class Node, class Change>
Ref<Node> alter(Ref<Node> tree, const typename Node::Key& key, const Change& change) {
  using Old = std::optional<typename Node::Value>;
  if (!tree) return nodes::join(Node{1, key, change(Old()), nil, nil});
  Node node = tree.take();
  const auto order = nodes::compare(key, node.key);
  if (order == 0) {
    node.value = change(Old(std::move(node.value)));
    return nodes::join(std::move(node));
  }
  Ref<Node>& side = order < 0 ? node.left : node.right;
  side = map::alter(std::move(side), key, change);
  return nodes::balance(std::move(node));
}

template <class Node>
Ref<Node> insert(Ref<Node> tree, const typename Node::Key& key, typename Node::Value value) {
  return map::alter(std::move(tree), key, [&](const auto&) { return std::move(value); });
}

template <class Node>
Ref<Node> erase(Ref<Node> tree, const typename Node::Key& key) {
  if (!tree) return nil;
  Node node = tree.take();
  const auto order = nodes::compare(key, node.key);
  if (order != 0) {
    Ref<Node>& side = order < 0 ? node.left : node.right;
    side = map::erase(std::move(side), key);
  } else if (node.right) {
    node.right = nodes::extract_least(std::move(node.right), node);
  } else {
    return std::move(node.left);
  }
  return nodes::balance(std::move(node));
}

// The pairs of key and value, lazily, in the order of their keys.
template <class Node, class Entry = std::pair<typename Node::Key, typename Node::Value>>
List<Entry> entries(Ref<Node> tree) {
  return DRAGNET_LAZY(nodes::entries_before, std::move(tree), List<Entry>());
}

}  // namespace map
}  // namespace dragnet
