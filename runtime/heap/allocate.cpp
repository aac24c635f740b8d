// The slow paths of allocation.
#include <stdexcept>

#include "runtime/heap/accounts.hpp"
#include "runtime/heap/slabs.hpp"
#include "runtime/threads/capability.hpp"

namespace dragnet::runtime {
namespace {

// So that one array of the same handle cannot overflow its count.
constexpr std::size_t kMostHandles = std::size_t{1} << 30;
constexpr std::size_t kMostArrayBytes = std::size_t{1} << 46;

Closure* take_slot(std::size_t words) {
  if (words > kMaxPayloadWords) {
    sweep_if_worthwhile();
    return slabs().allocate_large(words);
  }
  Closure* slot = hot.free(words);
  if (slot == nullptr) slot = slabs().take(words, false);
  if (slot == nullptr) {
    sweep_if_worthwhile();
    slot = slabs().take(words, true);
  }
  pop_slot(slot, words);
  return slot;
}

}  // namespace

[[gnu::noinline]] Closure* allocate_closure(Site& site, CellCache& cache, std::size_t words,
                                            std::int64_t bytes) {
  if (hot.fuel < bytes) poll(bytes);
  Closure* const closure = take_slot(words);
  hot.fuel -= bytes;
  // Only now, since a census above may have ended the era.
  if (kProfiling && cache.stack != hot.stack)
    return write_header_slowly(site, cache, closure, bytes);
  write_header(closure, site, cache, bytes);
  return closure;
}

}  // namespace dragnet::runtime

namespace dragnet::detail {

using namespace runtime;  // NOLINT

Closure* allocate_slowly(Site& site, CellCache& cache, std::int64_t charged) noexcept {
  hot.fuel += charged;
  return allocate_closure(site, cache, static_cast<std::size_t>(charged) / 8 - 1, charged);
}

Closure* allocate_array(Site& site, CellCache& cache, std::size_t length) {
  const auto handles = static_cast<std::size_t>(std::popcount(site.info.pointers));
  if (length > kMostArrayBytes / site.info.bytes || length * handles > kMostHandles) {
    throw std::length_error("an array holds at most 2^30 handles and 2^46 bytes");
  }
  const std::size_t words = array_words(site, length);
  Closure* const closure = allocate_closure(site, cache, words, counted_bytes(words));
  if (words <= kMaxPayloadWords) std::memset(payload_of<Word>(closure), 0, 8 * words);
  *payload_of<std::size_t>(closure) = length;
  return closure;
}

void allow_cycles() noexcept {
  if (!cycles_possible.load(std::memory_order_relaxed)) cycles_possible = true;
}

}  // namespace dragnet::detail
