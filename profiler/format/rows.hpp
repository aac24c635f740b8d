// The packed rows of Dragnet's census, correction and retainer events: LEB128 numbers, with
// signed ones zigzagged. A row never spans two events.
#pragma once

#include <cstdint>
#include <protozero/buffer_string.hpp>
#include <protozero/varint.hpp>
#include <string>
#include <string_view>

#include "profiler/format/biography.hpp"

namespace dragnet::format {

inline constexpr std::size_t kMaxRowBytes = 6 * protozero::max_varint_length;

// A cell as it stands from this census until its next row.
struct CensusRow {
  std::uint32_t cell = 0;
  Holding holding;
  std::int64_t allocated = 0;  // since the program started
  std::int64_t error = 0;      // standard error of the live bytes; 0 when they are exact

  bool operator==(const CensusRow&) const = default;
};

// The part of a cell that one retainer set holds, at this census only.
struct RetainerRow {
  std::uint32_t set = 0;
  std::uint32_t cell = 0;
  Holding holding;
};

// Each row's layout, for writing and reading alike.
template <class Field>
void each_field(CensusRow& row, Field field) {
  field(row.cell, row.holding.unused, row.holding.used, row.holding.idle, row.allocated, row.error);
}
template <class Field>
void each_field(Correction& row, Field field) {
  field(row.cell, row.era, row.change.lag, row.change.use);
}
template <class Field>
void each_field(RetainerRow& row, Field field) {
  field(row.set, row.cell, row.holding.unused, row.holding.used, row.holding.idle);
}

namespace detail {
inline std::uint64_t to_wire(std::uint32_t value) { return value; }
inline std::uint64_t to_wire(std::int64_t value) { return protozero::encode_zigzag64(value); }
inline void from_wire(std::uint64_t wire, std::uint32_t& value) {
  value = static_cast<std::uint32_t>(wire);
}
inline void from_wire(std::uint64_t wire, std::int64_t& value) {
  value = protozero::decode_zigzag64(wire);
}
}  // namespace detail

template <class Row>
void append_row(std::string& out, Row row) {
  char packed[kMaxRowBytes];
  char* end = packed;
  each_field(row, [&](auto... fields) {
    ((end += protozero::add_varint_to_buffer(end, detail::to_wire(fields))), ...);
  });
  out.append(packed, end);
}

// Calls `visit(row)` for each row. Returns false if the payload ends inside one.
template <class Row, class Visit>
[[nodiscard]] bool read_rows(std::string_view payload, Visit visit) {
  const char* next = payload.data();
  const char* const end = next + payload.size();
  while (next != end) {
    Row row;
    try {
      each_field(row, [&](auto&... fields) {
        (detail::from_wire(protozero::decode_varint(&next, end), fields), ...);
      });
    } catch (const protozero::exception&) {
      return false;
    }
    visit(row);
  }
  return true;
}

}  // namespace dragnet::format
