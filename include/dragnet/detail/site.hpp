// Info tables. Each place in the source that makes a closure or a frame has a static Site.
#pragma once

#include <typeinfo>

#include "dragnet/detail/hot.hpp"
#include "dragnet/ipe.hpp"

// A type of its own for each use. Its mangled name holds the name of the enclosing function.
#define DRAGNET_HERE [] { return ::dragnet::detail::SourceLine{__FILE__, __LINE__}; }

namespace dragnet::detail {

struct SourceLine {
  const char* file;
  int line;
  const char* label = nullptr;  // in place of the enclosing function's name
};

struct Where {
  SourceLine source;
  const std::type_info* scope;
};

template <class Here>
inline constexpr Where where_is{Here{}(), &typeid(Here)};

enum class Kind : std::uint8_t {
  constructor,
  function,
  partial,
  // These three have consecutive info ids, as their cells do.
  thunk,
  blackhole,
  indirection,
  // Their payload is a length, then the elements.
  array,
  mutable_array,
  mutable_variable,
  foreign,  // holds one word that `code` disposes of
  // Frames.
  catch_frame,
  return_frame,
  function_frame,
  underflow_frame,
  stop_frame,
};

enum class ThunkKind : std::uint8_t { ordinary, caf, future };

using Code = void (*)();
template <auto Function>
Code code_of() {
  return reinterpret_cast<Code>(Function);
}

struct Info {
  const Where* where;
  const std::type_info* type;  // of a pointer to the value, which may itself be incomplete
  Kind kind;
  std::uint32_t bytes = 0;     // of the payload, or of one element of an array
  std::uint64_t pointers = 0;  // a bit for each word of that
  // A thunk's entry, a function's body, a frame's copier, or what tells constructors apart.
  Code (*code)() = nullptr;
  Word (*run)(Closure*, Word*) = nullptr;  // a thunk's body, for when it must be updated
  ThunkKind thunk_kind = ThunkKind::ordinary;
  const void* frame_layout = nullptr;
};

struct Site {
  Info info;
  InfoId id = 0;
  std::uint64_t count_and_info = 0;  // of a new closure
  IpeBatch provenance = {};
  std::uint64_t addresses[3] = {};
};

// What the runtime needs of an info table, one load from the id in a header.
struct InfoEntry {
  Code code;
  std::uint64_t pointers;
  Site* site;
  std::uint32_t counted;  // bytes, unless it is an array
  std::uint8_t words;     // of payload, unless it is an array
  Kind kind;
};

extern InfoEntry info_entries[];

// Gives the site its id and queues its IPE records.
bool register_site(Site& site) noexcept;

template <const Info& Table>
struct SiteOf {
  static constinit inline Site site{Table};
  DRAGNET_SITE_TLS static constinit inline thread_local CellCache cache;
  static inline const bool registered = register_site(site);

  DRAGNET_INLINE static Site& get() {
    static_cast<void>(&registered);
    return site;
  }
};

}  // namespace dragnet::detail
