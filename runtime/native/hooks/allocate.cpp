#include "runtime/native/hooks/allocate.hpp"

#include <bit>
#include <cstring>
#include <iterator>

#include "runtime/native/session/session.hpp"

namespace dragnet::native {
namespace {

// Calls `place(heap, pick)` if the block is picked, and returns what that does.
template <class Place>
void* if_picked(std::size_t size, Place place) noexcept {
  if (this_thread.is_inside) return nullptr;
  const Inside inside;
  Session* const session = Session::get();
  if (session == nullptr) return nullptr;
  BytePicker& picker = this_thread.picker;
  if (!picker.is_seeded()) picker.seed(session->seed_for_thread());
  const std::optional<double> probability = picker.decide(size, session->gap());
  if (!probability) return nullptr;

  void* block = nullptr;
  if (Session::of_this_process() != nullptr) {
    try {
      const CallStack stack;
      block = place(session->heap(), Pick{*probability, stack, picker.random()});
    } catch (const std::bad_alloc&) {
      // The block goes unsampled.
    }
    session->start_log_if_worthwhile();
  }
  picker.draw(session->gap());
  return block;
}

// Where the heap's lock cannot be taken, a freed sample is simply left behind.
template <class Change>
void change_sample(Change change) noexcept {
  if (this_thread.is_inside) return;
  const Inside inside;
  try {
    if (Session* const session = Session::of_this_process()) change(session->heap());
  } catch (const std::bad_alloc&) {
    // Likewise.
  }
}

// A buffer that grows by a few bytes at a time must not take the lock at each step.
void note_size(void* block, std::size_t size) {
  struct Noted {
    void* block;
    std::size_t size;
  };
  [[gnu::tls_model("initial-exec")]] static constinit thread_local Noted recent[7] = {};
  Noted& noted = recent[address_of(block) / kPageSize % std::size(recent)];
  if (noted.block == block && size >= noted.size && size - noted.size < size / 128) return;
  noted = {block, size};
  change_sample([&](SampledHeap& heap) { heap.note_size(block, size); });
}

}  // namespace

void* sample(const Request& request) noexcept {
  return if_picked(request.size, [&](SampledHeap& heap, const Pick& pick) {
    return heap.allocate(request, pick);
  });
}

void release_sample(void* block) noexcept {
  change_sample([&](SampledHeap& heap) { heap.release(block, false); });
}

std::size_t usable_size(const void* block) noexcept {
  const bool in_slot = is_sampled(block) && is_slot(address_of(block));
  return in_slot ? Slots::usable_size(address_of(block)) : plain_malloc_usable_size(block);
}

void* reallocate(void* block, const Request& request) noexcept {
  const std::size_t size = request.size;
  const int flags =
      MALLOCX_LG_ALIGN(std::countr_zero(request.alignment)) | (request.zeroed ? MALLOCX_ZERO : 0);
  const std::size_t old_size = usable_size(block);
  const bool is_aligned = address_of(block) % request.alignment == 0;
  const bool stays_large = size >= kLargeBlock && old_size >= kLargeBlock && is_aligned;
  if (stays_large && nallocx(size, flags) == old_size) {
    if (is_sampled(block)) note_size(block, size);
    return block;
  }

  void* moved = nullptr;
  if (!this_thread.picker.passes(size)) {
    moved = if_picked(size, [&](SampledHeap& heap, const Pick& pick) {
      const bool may_stay = is_sampled(block) && stays_large && !request.zeroed;
      return may_stay && heap.resize_in_place(block, size, pick) ? block
                                                                 : heap.allocate(request, pick);
    });
    if (moved == block) return block;
  }
  if (moved == nullptr) {
    moved = is_sampled(block) ? plain_mallocx(size, flags) : plain_rallocx(block, size, flags);
    if (moved == nullptr) errno = ENOMEM;
    if (moved == nullptr || !is_sampled(block)) return moved;
  }

  std::memcpy(moved, block, std::min(old_size, usable_size(moved)));
  if (is_sampled(block)) {
    change_sample([&](SampledHeap& heap) { heap.release(block, true); });
  } else {
    plain_free(block);
  }
  return moved;
}

}  // namespace dragnet::native
