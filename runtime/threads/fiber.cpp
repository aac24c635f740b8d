#include "runtime/threads/fiber.hpp"

#include <boost/context/detail/fcontext.hpp>

#include "dragnet/detail/heap.hpp"

#ifdef DRAGNET_TSAN
#include <sanitizer/tsan_interface.h>
#endif

namespace dragnet::runtime {

// Boost's own fiber class has no hooks for the sanitizers over this, its fast implementation.
namespace fcontext = boost::context::detail;

struct FiberSwitch {
  Fiber* from;
  Fiber* to;
  void* fake_stack = nullptr;

  static void jump(Fiber& from, Fiber& to, [[maybe_unused]] bool for_good) {
    FiberSwitch leaving{&from, &to};
#ifdef DRAGNET_ASAN
    __sanitizer_start_switch_fiber(for_good ? nullptr : &leaving.fake_stack, to.bottom_, to.size_);
#endif
#ifdef DRAGNET_TSAN
    from.race_detector_ = __tsan_get_current_fiber();
    __tsan_switch_to_fiber(to.race_detector_, 0);
#endif
    arrive(fcontext::jump_fcontext(to.resume_at_, &leaving), leaving.fake_stack);
  }

  static Fiber& arrive(fcontext::transfer_t transfer, [[maybe_unused]] void* fake_stack) {
    const auto& arrival = *static_cast<FiberSwitch*>(transfer.data);
    arrival.from->resume_at_ = transfer.fctx;
#ifdef DRAGNET_ASAN
    __sanitizer_finish_switch_fiber(fake_stack, &arrival.from->bottom_, &arrival.from->size_);
#endif
    return *arrival.to;
  }

  static void begin(fcontext::transfer_t transfer) {
    Fiber& fiber = arrive(transfer, nullptr);
    jump(fiber, fiber.body_(fiber.argument_), true);
  }
};

Fiber::Fiber(std::span<std::byte> stack, Body body, void* argument)
    : bottom_(stack.data()), size_(stack.size()), body_(body), argument_(argument) {
#ifdef DRAGNET_ASAN
  // The last frames of the stack's previous fiber never returned.
  ASAN_UNPOISON_MEMORY_REGION(stack.last(4096).data(), 4096);
#endif
#ifdef DRAGNET_TSAN
  race_detector_ = __tsan_create_fiber(0);
#endif
  resume_at_ =
      fcontext::make_fcontext(stack.data() + stack.size(), stack.size(), FiberSwitch::begin);
}

Fiber::~Fiber() {  // NOLINT(performance-trivially-destructible): not under ThreadSanitizer
#ifdef DRAGNET_TSAN
  if (body_ != nullptr) __tsan_destroy_fiber(race_detector_);
#endif
}

void Fiber::switch_to(Fiber& next) { FiberSwitch::jump(*this, next, false); }

}  // namespace dragnet::runtime
