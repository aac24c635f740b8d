#pragma once

#include <endian.h>

#include <cstdint>
#include <cstring>
#include <string_view>

namespace dragnet::report {

template <class Number>
Number load_big_endian(const char* bytes) {
  Number number;
  std::memcpy(&number, bytes, sizeof number);
  if constexpr (sizeof number == 2) return be16toh(number);
  if constexpr (sizeof number == 4) return be32toh(number);
  if constexpr (sizeof number == 8) return be64toh(number);
  return number;
}

// Takes an event's fields in turn. Past the end, numbers are 0, strings are empty and `ok` fails.
class Payload {
 public:
  explicit Payload(std::string_view bytes) : rest_(bytes) {}

  std::uint8_t u8() { return number<std::uint8_t>(); }
  std::uint16_t u16() { return number<std::uint16_t>(); }
  std::uint32_t u32() { return number<std::uint32_t>(); }
  std::uint64_t u64() { return number<std::uint64_t>(); }

  // A string that ends with a NUL, or with the payload.
  std::string_view z() {
    const std::string_view text = rest_.substr(0, rest_.find('\0'));
    ok_ = ok_ && !rest_.empty();
    rest_.remove_prefix(text.size() + (text.size() < rest_.size() ? 1 : 0));
    return text;
  }

  [[nodiscard]] std::string_view rest() const { return rest_; }
  [[nodiscard]] bool ok() const { return ok_; }

 private:
  template <class Number>
  Number number() {
    if (rest_.size() < sizeof(Number)) [[unlikely]] {
      ok_ = false;
      rest_ = {};
      return 0;
    }
    const auto value = load_big_endian<Number>(rest_.data());
    rest_.remove_prefix(sizeof(Number));
    return value;
  }

  std::string_view rest_;
  bool ok_ = true;
};

}  // namespace dragnet::report
