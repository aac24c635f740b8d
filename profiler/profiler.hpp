// The profiler core, as a heap sees it.
//
//   Profiler profiler(settings);
//   profiler.start_log(FileWriter::create(path), path);
//   Ledger& ledger = profiler.add_ledger();                   one for each capability
//   CellId cell = profiler.catalogue().intern(Cell{stack, site});
//   word = ledger.tally().born(cell, bytes);                  and .used, .died
//   profiler.census({});                                      whenever an era should end
//   profiler.finish({});
//
// It has no threads, timers or locks: the heap decides when a census is due, makes one call at a
// time, and keeps every ledger still during `census`, `stop_log` and `finish`.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include "profiler/bands.hpp"
#include "profiler/catalogue.hpp"
#include "profiler/output/eventlog.hpp"
#include "profiler/output/hp_file.hpp"
#include "profiler/output/spill.hpp"
#include "profiler/sampler.hpp"
#include "profiler/selection.hpp"

namespace dragnet::profiler {

// What only the heap knows at a census.
struct HeapFacts {
  std::int64_t high_water = 0;  // the most live bytes since the last census
  std::int64_t resident = 0;
  std::vector<format::RetainerRow> retainers = {};  // needed if the settings say it holds them
};

class Profiler {
 public:
  explicit Profiler(Settings settings);
  Profiler(const Profiler&) = delete;
  Profiler& operator=(const Profiler&) = delete;

  Catalogue& catalogue() { return catalogue_; }
  Ledger& add_ledger() { return sampler_.add_ledger(); }
  [[nodiscard]] const Sampler& sampler() const { return sampler_; }
  [[nodiscard]] const Settings& settings() const { return settings_; }
  // Safe from any thread.
  [[nodiscard]] Time now() const { return std::chrono::steady_clock::now() - started_; }

  // `name` is for error messages. `own_events` are the heap's: variable-sized, with ids from 320.
  void start_log(std::unique_ptr<LogWriter> writer, std::string name,
                 std::span<const format::EventType> own_events = {});
  void start_hp(std::unique_ptr<LogWriter> writer, std::string name);
  // The log under way, for the heap's own events, or null.
  Eventlog* log() { return log_ ? &*log_ : nullptr; }
  // Trace class I.
  void log_provenance(bool on) { logs_provenance_ = on; }

  // Ends the era and writes the census through to the files.
  void census(const HeapFacts& facts);
  // These three must follow a census with no use between.
  void flush_corrections();
  void stop_log();
  void stop();
  // A last census, then `stop`. What is alive then dies there.
  void finish(const HeapFacts& facts);

  // Ends the files at the last census, says why, and ignores further censuses.
  void give_up(std::string_view reason);
  // In a forked child: lets go of the parent's files without a write, and ignores further censuses.
  void abandon();

  // `event` is user_marker, user_message or notice.
  void put_text(format::Event event, std::string_view text);

 private:
  template <class Rows>
  void put_rows(const Rows& rows, const HeapFacts& facts, Time taken);
  void put_sample(const std::vector<Band>& bands, Time taken);
  void close_log();
  void close_hp();

  const Settings settings_;
  const std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
  Catalogue catalogue_;
  Selection selection_;
  Sampler sampler_;
  Bands bands_;
  std::optional<Eventlog> log_;
  std::optional<HpFile> hp_;
  std::optional<Spill> spill_;  // when the bands need the biography
  std::size_t log_start_in_spill_ = 0;
  bool needs_every_row_ = true;
  bool logs_provenance_ = true;
  bool gave_up_ = false;
  Time corrections_due_ = std::chrono::seconds(1);
};

}  // namespace dragnet::profiler
