// Small profiles, written from the format's description and not with the product's writer.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "profiler/format/events.hpp"

namespace dragnet::test {

using format::Event;

// An event's payload.
class Fields {
 public:
  Fields& u8(std::uint64_t number) { return big_endian(number, 1); }
  Fields& u16(std::uint64_t number) { return big_endian(number, 2); }
  Fields& u32(std::uint64_t number) { return big_endian(number, 4); }
  Fields& u64(std::uint64_t number) { return big_endian(number, 8); }
  Fields& z(std::string_view text) { return raw(text).u8(0); }
  Fields& raw(std::string_view text) {
    bytes += text;
    return *this;
  }

  std::string bytes;

 private:
  Fields& big_endian(std::uint64_t number, int size);
};

// An eventlog whose header declares every event that Dragnet knows.
class Log {
 public:
  Log();

  // Until the next call, events belong to this capability.
  Log& on(std::uint16_t capability);
  Log& add(Event id, double seconds, const Fields& fields = {});

  Log& heap_profile(format::Breakdown breakdown, std::string_view biography_filter = "");
  Log& cost_centre(std::uint32_t id, std::string_view label, std::string_view module,
                   std::string_view location);
  Log& ipe(std::uint64_t address, std::string_view label, std::string_view location,
           std::string_view module = "Main", int closure_type = 1);
  Log& census(double seconds, const std::map<std::string, std::uint64_t>& bands);

  [[nodiscard]] const std::string& unfinished() const { return bytes_; }
  [[nodiscard]] std::string finished() const { return bytes_ + "\xff\xff"; }

 private:
  std::string bytes_;
};

// Each band's bytes at each census.
using Curves = std::map<std::string, std::vector<double>>;

// A whole .hp file. Its censuses are a second apart, from 1, unless `times` says otherwise.
std::string hp_file(const Curves& curves, std::string_view flags = "-hy",
                    const std::vector<double>& times = {});

}  // namespace dragnet::test
