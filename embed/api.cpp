// The C functions. No exception passes them, and errno comes back as it was.
#include <pthread.h>
#include <unistd.h>

#include <bit>
#include <cerrno>
#include <mutex>

#include "dragnet/dragnet.h"
#include "embed/host_flags.hpp"
#include "embed/hosted_heap.hpp"
#include "profiler/output/file_writer.hpp"

struct dragnet_profiler {
  dragnet::embed::HostedHeap heap;
  const bool is_shared;
  bool stopped = false;
};

namespace {

using dragnet::embed::HostedHeap;
using dragnet::embed::Tag;

// One for the process, so that a fork can hold it: the child must not inherit it locked.
constinit std::mutex shared_profilers_mutex;

void prepare_for_forks() {
  constexpr auto lock = [] { shared_profilers_mutex.lock(); };
  constexpr auto unlock = [] { shared_profilers_mutex.unlock(); };
  [[maybe_unused]] static const int once = pthread_atfork(lock, unlock, unlock);
}

class KeptErrno {
 public:
  ~KeptErrno() { errno = saved_; }

 private:
  int saved_ = errno;
};

[[gnu::cold]] void stop(dragnet_profiler& profiler, const std::exception& trouble) noexcept {
  profiler.stopped = true;
  try {
    profiler.heap.give_up(trouble.what());
  } catch (const std::exception&) {
    // Without memory even for the message, the log stays as of its last census.
  }
}

// The result is 0 when there is no profile.
template <class Action>
auto with_heap(dragnet_profiler* profiler, Action action) noexcept {
  using Result = std::invoke_result_t<Action, HostedHeap&>;
  if (profiler == nullptr) return Result();
  const KeptErrno kept;
  std::unique_lock lock(shared_profilers_mutex, std::defer_lock);
  if (profiler->is_shared) lock.lock();
  try {
    if (!profiler->stopped) return action(profiler->heap);
  } catch (const std::exception& trouble) {
    stop(*profiler, trouble);
  }
  return Result();
}

const char* or_empty(const char* text) { return text != nullptr ? text : ""; }

}  // namespace

int dragnet_start(dragnet_profiler** profiler, int* argc, char** argv, const char* flags,
                  unsigned options) {
  namespace core = dragnet::profiler;
  const KeptErrno kept;
  *profiler = nullptr;
  const std::string program = dragnet::embed::program_name(argc, argv);
  try {
    const core::Flags given = dragnet::embed::read_host_flags(argc, argv, or_empty(flags),
                                                              (options & DRAGNET_REPORTS_USE) != 0);
    if (given.print_usage) {
      core::write_all(STDERR_FILENO, core::flags_usage());
      return 1;
    }
    for (const std::string& note : given.notes) core::complain(program, note);
    if (given.settings.breakdown == dragnet::format::Breakdown::none) return 0;
    const bool is_shared = (options & DRAGNET_THREADS) != 0;
    if (is_shared) prepare_for_forks();
    *profiler = new dragnet_profiler{HostedHeap(given), is_shared};
  } catch (const core::FlagError& error) {
    core::complain(program, error.what());
    core::complain(program, "Run it with +RTS -? for the list of flags.");
    return 1;
  } catch (const std::exception& trouble) {
    core::complain(program, std::string("cannot start the profiler: ") + trouble.what() +
                                ". The program runs on without it.");
  }
  return 0;
}

void dragnet_finish(dragnet_profiler* profiler) {
  const KeptErrno kept;
  with_heap(profiler, [](HostedHeap& heap) { heap.finish(); });
  delete profiler;
}

dragnet_centre dragnet_add_centre(dragnet_profiler* profiler, const char* label, const char* module,
                                  const char* location) {
  return with_heap(profiler, [&](HostedHeap& heap) {
    return heap.add_centre({or_empty(label), or_empty(module), or_empty(location)});
  });
}

dragnet_site dragnet_add_site(dragnet_profiler* profiler, const char* label, const char* module,
                              const char* location, const char* type, unsigned options) {
  return with_heap(profiler, [&](HostedHeap& heap) {
    return heap.add_site({or_empty(label), or_empty(module), or_empty(location), or_empty(type)},
                         (options & DRAGNET_USE_UNSEEN) != 0);
  });
}

dragnet_stack dragnet_push(dragnet_profiler* profiler, dragnet_stack stack, dragnet_centre centre) {
  return with_heap(profiler, [&](HostedHeap& heap) { return heap.push(stack, centre); });
}

dragnet_tag dragnet_born(dragnet_profiler* profiler, dragnet_stack stack, dragnet_site site,
                         size_t bytes) {
  return with_heap(profiler, [&](HostedHeap& heap) {
    return std::bit_cast<dragnet_tag>(heap.born(stack, site, static_cast<std::int64_t>(bytes)));
  });
}

void dragnet_used(dragnet_profiler* profiler, dragnet_tag* tag, size_t bytes) {
  // The tag is read under the lock, since threads may use one object at once.
  with_heap(profiler, [&](HostedHeap& heap) {
    if (*tag == 0) return;
    auto fields = std::bit_cast<Tag>(*tag);
    heap.used(fields, static_cast<std::int64_t>(bytes));
    *tag = std::bit_cast<dragnet_tag>(fields);
  });
}

void dragnet_died(dragnet_profiler* profiler, dragnet_tag tag, size_t bytes) {
  if (tag == 0) return;
  with_heap(profiler, [&](HostedHeap& heap) {
    heap.died(std::bit_cast<Tag>(tag), static_cast<std::int64_t>(bytes));
  });
}

void dragnet_poll(dragnet_profiler* profiler) {
  with_heap(profiler, [](HostedHeap& heap) { heap.poll(); });
}

void dragnet_census(dragnet_profiler* profiler) {
  with_heap(profiler, [](HostedHeap& heap) { heap.census(); });
}

void dragnet_mark(dragnet_profiler* profiler, const char* text) {
  with_heap(profiler, [&](HostedHeap& heap) { heap.mark(or_empty(text)); });
}

void dragnet_set_era(dragnet_profiler* profiler, uint32_t era) {
  with_heap(profiler, [&](HostedHeap& heap) { heap.set_era(era); });
}

const char* dragnet_version(void) { return DRAGNET_VERSION; }
