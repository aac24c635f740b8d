// Logs whose framing is always sound and whose ids are small, so that the fuzzer's time goes to
// what the events mean: Dragnet's cells, censuses and corrections, and the scheduler's.
#include <fuzzer/FuzzedDataProvider.h>

#include <cstdint>

#include "profiler/format/rows.hpp"
#include "tests/hp2report/support/exercise.hpp"
#include "tests/hp2report/support/logs.hpp"

namespace {

using dragnet::test::Event;
using dragnet::test::Fields;
namespace format = dragnet::format;

class Chooser {
 public:
  Chooser(const std::uint8_t* data, std::size_t size) : data_(data, size) {}

  bool has_more() { return data_.remaining_bytes() > 0; }
  std::uint32_t below(std::uint32_t limit) {
    return data_.ConsumeIntegralInRange<std::uint32_t>(0, limit - 1);
  }
  std::uint32_t id() { return below(4); }
  std::int64_t bytes() {
    return static_cast<std::int64_t>(
        static_cast<std::uint64_t>(data_.ConsumeIntegral<std::int8_t>()) << below(60));
  }
  std::string text() { return data_.ConsumeRandomLengthString(64); }

  template <class Row>
  Fields row(const Row& row) {
    Fields fields;
    format::append_row(fields.bytes, row);
    return fields;
  }

  Fields payload_of(Event event) {
    switch (event) {
      case Event::stack:
        return Fields().u32(id()).u32(id()).u32(id());
      case Event::cell:
        return Fields().u32(id()).u32(id()).u64(id()).u32(id()).u8(id());
      case Event::site:
      case Event::ipe:
        return Fields().u64(id()).z(text()).z(text()).z(text()).raw(text());
      case Event::retainer_set:
        return Fields().u32(id()).u8(id()).u32(id());
      case Event::census_rows:
        return row(format::CensusRow{id(), {bytes(), bytes(), bytes()}, bytes(), bytes()});
      case Event::correction_rows:
        return row(format::Correction{id(), below(32), {bytes(), bytes()}});
      case Event::retainer_rows:
        return row(format::RetainerRow{id(), id(), {bytes(), bytes(), bytes()}});
      case Event::census_end:
        return Fields().u32(below(32)).u64(bytes()).u64(bytes()).u64(bytes());
      default:
        return Fields().raw(text());
    }
  }

 private:
  FuzzedDataProvider data_;
};

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  Chooser choose(data, size);
  dragnet::test::Log log;
  log.add(Event::dragnet_begin, 0, Fields().u16(1).u8(1 + choose.below(4)).u32(choose.below(16)));
  log.heap_profile(static_cast<format::Breakdown>(choose.below(10)));
  for (std::uint32_t id = 0; id < 4; ++id) {
    log.add(Event::stack, 0, Fields().u32(id).u32(id / 2).u32(id));
    log.add(Event::cell, 0, Fields().u32(id).u32(id).u64(id).u32(id).u8(0));
    log.add(Event::retainer_set, 0, Fields().u32(id).u8(0).u32(id));
  }
  for (double time = 0; choose.has_more(); time += choose.below(3) / 8.0) {
    const Event event = format::kEventTypes[choose.below(std::size(format::kEventTypes))].id;
    event == Event::block_marker ? log.on(choose.id())
                                 : log.add(event, time, choose.payload_of(event));
  }
  dragnet::test::exercise_in_part(log.finished());
  return 0;
}
