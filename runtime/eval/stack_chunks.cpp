#include "runtime/eval/stack_chunks.hpp"

#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include "runtime/eval/backtrace.hpp"
#include "runtime/heap/accounts.hpp"
#include "runtime/profile/builtin_sites.hpp"
#include "runtime/threads/context.hpp"
#include "runtime/threads/world.hpp"

namespace dragnet::runtime {
namespace {

constexpr std::size_t kMegabyte = 1 << 20;
constexpr std::size_t kGuardBytes = 64 << 10;
constexpr int kInstallGuard = 102;  // MADV_GUARD_INSTALL, from Linux 6.13

struct StackShape {
  std::size_t size;
  std::size_t room;         // for evaluation; the rest is the reserve
  std::size_t per_mapping;  // a process may have only 65,530 mappings
  std::size_t kept_warm;    // free stacks that keep their memory
};

constexpr StackShape shape_of(StackKind kind) {
  constexpr StackShape kShapes[] = {{256 * kMegabyte, 2 * kMegabyte, 1, 4},
                                    {2 * kMegabyte, kMegabyte / 4, 256, 256},
                                    {72 * kMegabyte, 64 * kMegabyte, 1, 1}};
  return kShapes[static_cast<std::size_t>(kind)];
}

struct FreeStacks {
  std::mutex mutex;
  std::vector<std::byte*> by_kind[3];
};

void map_stacks(StackKind kind, std::vector<std::byte*>& stacks) {
  const StackShape shape = shape_of(kind);
  const std::size_t size = shape.size * shape.per_mapping;
  void* const mapping = mmap(nullptr, size, PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (mapping == MAP_FAILED) return;
  // Huge pages pay only where a chunk is used in full.
  const bool huge = kind == StackKind::deep && flags().stack_chunk == 0;
  madvise(mapping, size, huge ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
  mprotect(mapping, kGuardBytes, PROT_NONE);
  for (std::size_t offset = 0; offset < size; offset += shape.size) {
    stacks.push_back(static_cast<std::byte*>(mapping) + offset);
    if (offset != 0) madvise(stacks.back(), kGuardBytes, kInstallGuard);
  }
}

std::size_t most_stack() {
  static const auto memory =
      static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  return flags().stack_limit != 0 ? flags().stack_limit : memory / 5 * 4;
}

[[noreturn]] void overflow(std::size_t size) {
  end_program(2, fmt::format("Stack space overflow: current size {} bytes.\n"
                             "Use `+RTS -Ksize -RTS' to increase it.\n{}",
                             size, describe_frames(hot.frame)));
}

void call_in_new_chunk(Context& context, std::size_t in_use, Callback callback) {
  struct Call {
    Callback callback;
    StackChunk* older;
    std::exception_ptr thrown;
  } call{callback, context.chunk, nullptr};

  // The unwinder cannot cross from one stack to another, so an exception is carried over.
  const auto body = [](void* erased) -> Fiber& {
    auto& inner = *static_cast<Call*>(erased);
    try {
      const LinkedFrame underflow(builtin_site<kUnderflowFrame>().id);
      inner.callback();
    } catch (...) {
      inner.thrown = std::current_exception();
    }
    return inner.older->fiber;
  };
  const auto asked = static_cast<std::size_t>(flags().stack_chunk);
  const bool small = asked != 0 && asked <= shape_of(StackKind::light).room;
  StackChunk chunk(small ? StackKind::light : StackKind::deep, in_use, body, &call);
  context.chunk = &chunk;
  renew_hot_state();
  call.older->fiber.switch_to(chunk.fiber);
  context.chunk = call.older;
  renew_hot_state();
  if (call.thrown) std::rethrow_exception(call.thrown);
}

}  // namespace

StackMemory::StackMemory(StackKind kind) : kind_(kind) {
  auto& free = forever<FreeStacks>();
  std::unique_lock lock(free.mutex);
  std::vector<std::byte*>& stacks = free.by_kind[static_cast<std::size_t>(kind)];
  if (stacks.empty()) map_stacks(kind, stacks);
  if (stacks.empty()) {
    lock.unlock();
    end_program(251, "out of memory for a stack");
  }
  bytes_ = {stacks.back(), shape_of(kind).size};
  stacks.pop_back();
}

StackMemory::~StackMemory() {
  auto& free = forever<FreeStacks>();
  const StackShape shape = shape_of(kind_);
  std::unique_lock lock(free.mutex);
  std::vector<std::byte*>& stacks = free.by_kind[static_cast<std::size_t>(kind_)];
  if (stacks.size() >= shape.kept_warm) {
    lock.unlock();
    madvise(bytes_.data(), bytes_.size(), MADV_DONTNEED);
    lock.lock();
  }
  stacks.push_back(bytes_.data());
}

StackChunk::StackChunk(StackKind kind, std::size_t in_older_chunks, Fiber::Body body,
                       void* argument)
    : memory(kind),
      fiber(memory.bytes(), body, argument),
      top(reinterpret_cast<std::uintptr_t>(memory.bytes().data() + memory.bytes().size())),
      older(in_older_chunks) {
  std::size_t room = std::min(shape_of(kind).room, most_stack() - older);
  if (flags().stack_chunk != 0) room = std::min<std::size_t>(room, flags().stack_chunk);
  limit = top - room;
}

std::uintptr_t current_stack_limit() {
  const Context* const context = this_capability().current;
  return context != nullptr ? context->chunk->limit : 0;
}

}  // namespace dragnet::runtime

namespace dragnet::detail {

using namespace runtime;  // NOLINT

void call_with_stack(Callback callback) {
  if (peek_once(hot.stack_limit) == UINTPTR_MAX) poll();
  const auto position = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0));
  if (position >= current_stack_limit()) return callback();

  Context& context = this_context();
  const std::size_t in_use = context.chunk->older + (context.chunk->top - position);
  if (in_use >= most_stack()) overflow(in_use);
  call_in_new_chunk(context, in_use, callback);
}

}  // namespace dragnet::detail
