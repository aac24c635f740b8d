// One eventlog, from its header to its end marker. It defines whatever it names, so a log that is
// started in mid-run stands alone. The layouts are in docs/log-format.md.
#pragma once

#include <span>
#include <vector>

#include "profiler/bands.hpp"
#include "profiler/catalogue.hpp"
#include "profiler/ipe_map.hpp"
#include "profiler/output/event_buffer.hpp"
#include "profiler/output/output.hpp"
#include "profiler/selection.hpp"

namespace dragnet::profiler {

inline constexpr std::uint32_t kProcessCapset = 0;
inline constexpr std::uint32_t kClockCapset = 1;

class Eventlog {
 public:
  Eventlog(Output output, const Settings& settings, const Catalogue& catalogue,
           const Selection& selection, std::span<const format::EventType> own_events, Time now);

  template <class... Fields>
  void put(format::Event event, Time time, const Fields&... fields) {
    events_.put(event, time, fields...);
    if (events_.size() > kLargestBlock) flush();
  }

  // Packs rows into as few events as hold them.
  template <class Rows>
  void put_rows(format::Event event, Time time, const Rows& rows) {
    for (const auto& row : rows) {
      format::append_row(packed_, row);
      if (packed_.size() > format::kMaxPayload - format::kMaxRowBytes) put_packed(event, time);
    }
    if (!packed_.empty()) put_packed(event, time);
  }

  // Each writes what has been added since it was last called.
  void define_stacks(Time now);
  void define_cells(Time now);
  void define_provenance(Time now);

  // GHC's events for one census. `era` is 0 unless the bands needed the biography.
  void put_sample(const std::vector<Band>& bands, Time taken, std::uint64_t era);
  void put_tick(Time now, std::uint32_t capability, std::uint64_t tick, StackId stack);

  // Writes another buffer's block, after everything that has been put.
  void put_block(EventBuffer& events);
  void flush();
  void close(Time now);

  [[nodiscard]] bool failed() const { return output_.failed(); }

 private:
  static constexpr std::size_t kLargestBlock = 1 << 20;

  void put_identity(Time now);
  void put_packed(format::Event event, Time time);
  void put_provenance(Time now, std::uint64_t address, const Provenance& record);

  Output output_;
  const Settings& settings_;
  const Catalogue& catalogue_;
  const Selection& selection_;
  EventBuffer events_;
  std::string packed_;

  // The first of each that is not defined yet.
  CostCentreId next_centre_ = 0;
  StackId next_stack_ = builtin::main + 1;
  SiteId next_site_ = 0;
  SiteId next_provenance_ = 0;
  CellId next_cell_ = 0;
  RetainerSetId next_set_ = RetainerSets::kMany;
  IpeCursor ipe_;
};

}  // namespace dragnet::profiler
