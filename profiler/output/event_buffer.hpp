// Encodes events into one block of an eventlog.
#pragma once

#include <array>
#include <cassert>
#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>

#include "profiler/format/events.hpp"
#include "profiler/ids.hpp"

namespace dragnet::profiler {

// A field that ends in a NUL. A bare string_view is written without one.
struct Terminated {
  std::string_view text;
};

// Numbers are written big-endian at the width of their type.
template <class Number>
requires std::is_integral_v<Number> || std::is_enum_v<Number>
char* put_field(char* out, Number number) {
  const std::uint64_t big_endian = __builtin_bswap64(static_cast<std::uint64_t>(number));
  std::memcpy(out, reinterpret_cast<const char*>(&big_endian) + 8 - sizeof number, sizeof number);
  return out + sizeof number;
}
inline char* put_field(char* out, std::string_view bytes) {
  return out + bytes.copy(out, bytes.npos);
}
inline char* put_field(char* out, Terminated field) {
  return put_field(put_field(out, field.text), '\0');
}

template <class Field>
std::size_t field_size(const Field& field) {
  if constexpr (std::is_same_v<Field, Terminated>) {
    return field.text.size() + 1;
  } else if constexpr (std::is_convertible_v<Field, std::string_view>) {
    return std::string_view(field).size();
  } else {
    return sizeof field;
  }
}

template <class... Fields>
void append_fields(std::string& bytes, const Fields&... fields) {
  const std::size_t start = bytes.size();
  bytes.resize((start + ... + field_size(fields)));
  [[maybe_unused]] char* out = bytes.data() + start;
  ((out = put_field(out, fields)), ...);
}

// By id. One that the schema lacks is a heap's own, and those are all of variable size.
inline constexpr auto kDeclaredSizes = [] {
  std::array<std::uint16_t, 512> sizes{};
  sizes.fill(format::kVariableSize);
  for (const format::EventType& type : format::kEventTypes) {
    sizes[static_cast<std::size_t>(type.id)] = type.size;
  }
  return sizes;
}();

class EventBuffer {
 public:
  explicit EventBuffer(std::uint16_t capability = format::kNoCapability)
      : capability_(capability) {}

  template <class... Fields>
  void put(format::Event event, Time time, const Fields&... fields) {
    if (bytes_.empty()) open_block(time);
    const std::size_t size = (std::size_t{0} + ... + field_size(fields));
    const std::uint16_t declared = kDeclaredSizes[static_cast<std::size_t>(event)];
    assert(declared == format::kVariableSize ? size <= format::kMaxPayload : size == declared);
    if (declared == format::kVariableSize) {
      append_fields(bytes_, event, time.count(), static_cast<std::uint16_t>(size), fields...);
    } else {
      append_fields(bytes_, event, time.count(), fields...);
    }
    end_ = std::max(end_, time);
  }

  [[nodiscard]] std::size_t size() const { return bytes_.size(); }

  // The events as a block, which is nothing if there are none. Good until `clear`.
  std::string_view block() {
    if (!bytes_.empty()) {
      put_field(put_field(bytes_.data() + 10, static_cast<std::uint32_t>(size())), end_.count());
    }
    return bytes_;
  }
  void clear() { bytes_.clear(); }

 private:
  void open_block(Time time) {
    append_fields(bytes_, format::Event::block_marker, time.count(), std::uint32_t{0},
                  std::uint64_t{0}, capability_);
  }

  std::string bytes_;
  Time end_{};
  std::uint16_t capability_;
};

}  // namespace dragnet::profiler
