#pragma once

#include <string>
#include <utility>

#include "profiler/ids.hpp"

namespace dragnet::profiler {

// The id that `key` has in `ids`, after adding `item` to `items` if it had none.
template <class Ids, class Items>
std::uint32_t intern_in(Ids& ids, const typename Ids::key_type& key, Items& items,
                        const typename Items::value_type& item, const char* kind,
                        std::size_t limit = kMaxIds) {
  if (const auto known = ids.find(key); known != ids.end()) return known->second;
  if (items.size() >= limit) {
    throw LimitReached("the program has more than " + std::to_string(limit) + " " + kind);
  }
  const auto id = static_cast<std::uint32_t>(items.size());
  items.push_back(item);
  ids.emplace(key, id);
  return id;
}

}  // namespace dragnet::profiler
