// The twenty forms of new and delete.
//
// A program may replace only the four basic forms, and the standard has the others call those. So
// here they do too, through the dynamic linker. A sized delete's size is not used: jemalloc would
// trust it, and a program that gets it wrong runs well on glibc.
#include <dlfcn.h>

#include <cstdlib>
#include <new>
#include <type_traits>

#include "runtime/native/hooks/allocate.hpp"
#include "runtime/native/own_code.hpp"

using namespace dragnet::native;
using std::align_val_t;
using std::nothrow_t;
using std::size_t;

namespace {

// The new-handler and bad_alloc are those of the program's C++ library, not of the private copy in
// this one. So that library's own operator takes over. It comes back here through malloc.
template <class... Arguments>
[[gnu::cold, gnu::noinline]] void* ask_cxx_library(const char* symbol, Arguments... arguments) {
  void* function = nullptr;
  for (const char* name : {"libstdc++.so.6", "libc++abi.so.1"}) {
    if (void* const library = dlopen(name, RTLD_LAZY | RTLD_NOLOAD)) {
      function = dlsym(library, symbol);
      dlclose(library);
      break;
    }
  }
  if (function == nullptr) function = dlsym(RTLD_NEXT, symbol);
  if (function == nullptr) std::abort();
  return reinterpret_cast<void* (*)(Arguments...)>(function)(arguments...);
}

void* try_new(size_t size) { return allocate<plain_malloc>({size}, size); }
void* try_new(size_t size, align_val_t alignment) {
  const auto bytes = static_cast<size_t>(alignment);
  return allocate<plain_memalign>({size, bytes}, bytes, size);
}

// Whether the program has left that form alone. Only its C++ library can catch what its own throws.
template <class... Arguments>
bool is_ours(std::type_identity_t<void* (*)(Arguments...)> form) {
  return is_own_code(reinterpret_cast<std::uintptr_t>(form));
}

template <class... Arguments>
void* new_or_null(const char* symbol, bool is_direct, const nothrow_t& tag,
                  Arguments... arguments) {
  void* const block = is_direct ? try_new(arguments...) : nullptr;
  return block != nullptr ? block : ask_cxx_library(symbol, arguments..., &tag);
}

}  // namespace

DRAGNET_EXPORT void* operator new(size_t size) {
  void* const block = try_new(size);
  return block != nullptr ? block : ask_cxx_library("_Znwm", size);
}
DRAGNET_EXPORT void* operator new(size_t size, align_val_t alignment) {
  void* const block = try_new(size, alignment);
  return block != nullptr ? block : ask_cxx_library("_ZnwmSt11align_val_t", size, alignment);
}
DRAGNET_EXPORT void* operator new(size_t size, const nothrow_t& tag) noexcept {
  return new_or_null("_ZnwmRKSt9nothrow_t", is_ours<size_t>(operator new), tag, size);
}
DRAGNET_EXPORT void* operator new(size_t size, align_val_t alignment,
                                  const nothrow_t& tag) noexcept {
  const bool is_direct = is_ours<size_t, align_val_t>(operator new);
  return new_or_null("_ZnwmSt11align_val_tRKSt9nothrow_t", is_direct, tag, size, alignment);
}

DRAGNET_EXPORT void* operator new[](size_t size) { return operator new(size); }
DRAGNET_EXPORT void* operator new[](size_t size, align_val_t alignment) {
  return operator new(size, alignment);
}
DRAGNET_EXPORT void* operator new[](size_t size, const nothrow_t& tag) noexcept {
  const bool is_direct = is_ours<size_t>(operator new) && is_ours<size_t>(operator new[]);
  return new_or_null("_ZnamRKSt9nothrow_t", is_direct, tag, size);
}
DRAGNET_EXPORT void* operator new[](size_t size, align_val_t alignment,
                                    const nothrow_t& tag) noexcept {
  const bool is_direct =
      is_ours<size_t, align_val_t>(operator new) && is_ours<size_t, align_val_t>(operator new[]);
  return new_or_null("_ZnamSt11align_val_tRKSt9nothrow_t", is_direct, tag, size, alignment);
}

DRAGNET_EXPORT void operator delete(void* block) noexcept { release(block); }
DRAGNET_EXPORT void operator delete(void* block, size_t) noexcept { operator delete(block); }
DRAGNET_EXPORT void operator delete(void* block, const nothrow_t&) noexcept {
  operator delete(block);
}
DRAGNET_EXPORT void operator delete(void* block, align_val_t) noexcept { release(block); }
DRAGNET_EXPORT void operator delete(void* block, size_t, align_val_t alignment) noexcept {
  operator delete(block, alignment);
}
DRAGNET_EXPORT void operator delete(void* block, align_val_t alignment, const nothrow_t&) noexcept {
  operator delete(block, alignment);
}

DRAGNET_EXPORT void operator delete[](void* block) noexcept { operator delete(block); }
DRAGNET_EXPORT void operator delete[](void* block, size_t) noexcept { operator delete[](block); }
DRAGNET_EXPORT void operator delete[](void* block, const nothrow_t&) noexcept {
  operator delete[](block);
}
DRAGNET_EXPORT void operator delete[](void* block, align_val_t alignment) noexcept {
  operator delete(block, alignment);
}
DRAGNET_EXPORT void operator delete[](void* block, size_t, align_val_t alignment) noexcept {
  operator delete[](block, alignment);
}
DRAGNET_EXPORT void operator delete[](void* block, align_val_t alignment,
                                      const nothrow_t&) noexcept {
  operator delete[](block, alignment);
}
