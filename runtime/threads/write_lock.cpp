#include <array>
#include <mutex>

#include "dragnet/mutable.hpp"

namespace dragnet::detail {
namespace {

struct alignas(64) Stripe {
  std::mutex mutex;
};
constinit std::array<Stripe, 61> stripes;

}  // namespace

WriteLock::WriteLock(const Closure* shared) noexcept : stripe_(word_of(shared) % stripes.size()) {
  stripes[stripe_].mutex.lock();
}

WriteLock::~WriteLock() { stripes[stripe_].mutex.unlock(); }

}  // namespace dragnet::detail
