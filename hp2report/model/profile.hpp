// The one model that every reader fills.
//
// A heap is a set of cells whose bytes change from census to census. In Dragnet's logs a cell has
// a stack, a site and an era, so it can be grouped in every way. In GHC's files a cell is one of
// the file's bands, with whatever attributes its label gives.
//
// Cells keep their index for good, because the tape names them by it. The other definitions, and a
// cell's references to them, may be rewritten freely between reading and grouping.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "hp2report/base/sorted_spool.hpp"
#include "hp2report/base/tape.hpp"
#include "hp2report/model/event_spool.hpp"
#include "hp2report/model/peak_series.hpp"
#include "hp2report/model/schedule.hpp"
#include "hp2report/model/view.hpp"
#include "profiler/format/events.hpp"

namespace dragnet::report {

namespace native {
struct NativeLog;
}

// An index into one of the profile's tables. These are dense, unlike the ids in a file.
using Index = std::uint32_t;
inline constexpr Index kNone = 0xFFFFFFFF;
inline constexpr Index kMain = 0;  // the root stack, and its cost centre

struct CostCentre {
  std::string label;
  std::string module;
  std::string location;
  std::uint32_t id = 0;  // in the file
};

// A stack's own costs, without its callees'.
struct Costs {
  std::uint64_t entries = 0;
  double ticks = 0;  // fractions come from reports that give only percentages
  double allocated = 0;
};

struct Stack {
  Index parent = kNone;  // always below the stack's own index
  Index cost_centre = kMain;
  std::uint32_t id = 0;  // in the file, if it has one
  Costs costs;
};

struct Site {
  std::uint64_t address = 0;
  // From the IPE record, if there is one.
  bool named = false;
  std::string label;
  std::string module;
  std::string location;
  // Its bands under -hy, -hd and -hT.
  std::string type;
  std::string description;
  std::string closure_type;
};

struct Cell {
  Index stack = kNone;
  Index site = kNone;
  std::uint32_t era = 0;
  std::uint32_t id = 0;       // in Dragnet's log
  bool inherent = false;      // its use cannot be seen
  bool filtered_out = false;  // it fails a filter of the run
  bool hidden = false;        // left out of every view, as by --focus
  std::string label;          // GHC's band, as spelt in the file
};

struct RetainerSet {
  std::uint32_t id = 0;
  bool filtered_out = false;
  std::vector<Index> stacks;  // none for MANY
};

// The part of a cell that one retainer set holds.
struct RetainedPart {
  Index set = 0;
  Index cell = 0;
};

struct Census {
  double time = 0;              // seconds; never less than the one before
  std::int64_t live = 0;        // all cells
  std::int64_t high_water = 0;  // the most live bytes since the census before; 0 if unknown
  std::int64_t allocated = 0;   // since the start; 0 if unknown
  std::int64_t resident = 0;    // 0 if unknown
  std::uint32_t era = 0;
  // On the tape: the rows of cells, then those of retained parts.
  std::uint32_t cell_bytes = 0;
  std::uint32_t retained_bytes = 0;
  std::uint64_t offset = 0;
};

using CorrectionSpool = SortedSpool<format::Correction, &format::Correction::era>;

// One of GHC's censuses on the tape. Each row's bytes follow. Its cells lie elsewhere, since a
// census that lists the same ones as the census before shares that list.
struct SampleBlock {
  std::uint64_t cells_offset = 0;
  std::uint32_t rows = 0;
  std::uint32_t width = 0;  // 4 or 8
};

// The rows of every census. Only readers and `Playback` look inside. Dragnet's rows keep their
// codec, with indices for ids.
struct Recording {
  Tape rows{16 * Tape::kChunk};
  CorrectionSpool corrections;
};

enum class FileFormat : std::uint8_t { eventlog, hp, prof_text, prof_json };

// The totals of a time profile, as it states them. The tree is `Profile::stacks`.
struct TimeTotals {
  std::uint64_t ticks = 0;
  std::uint64_t allocated = 0;
  double tick_seconds = 0;
  double seconds = 0;
  std::uint64_t nodes = 0;
  bool exact = true;  // false when each stack's costs come from rounded percentages
  // The report's own sums for the hottest cost centres, which are rounded only once.
  std::vector<std::pair<Index, Costs>> stated;
};

struct Tick {
  std::uint64_t nanoseconds = 0;
  std::uint64_t stack = 0;
};
using TickSpool = SortedSpool<Tick, &Tick::nanoseconds>;

struct Profile {
  std::string path;  // "-" for standard input
  FileFormat format = FileFormat::eventlog;
  std::string job;      // the command line
  std::string date;     // free text
  std::string runtime;  // such as "GHC-9.0.2 rts_p"

  // Dragnet's logs only.
  std::optional<format::HeapKind> heap_kind;
  bool estimates = false;  // bytes are sampled, and have a standard error

  bool has_biography = false;
  bool has_stacks = false;  // cells have cost-centre stacks
  bool has_retainers = false;
  View breakdown = View::label;  // what the run asked for
  StateSet run_states = StateSet::all();
  std::string run_filters;  // as flags, such as "-hmMain -hbdrag"
  double interval = 0;      // seconds between censuses, as asked for; 0 if unknown
  bool byte_clock = false;  // censuses are spaced by allocation, not by time

  std::vector<CostCentre> cost_centres = {{"MAIN", "MAIN", "", 0}};
  std::vector<Stack> stacks = {Stack{}};
  std::vector<Site> sites;
  std::vector<Cell> cells;
  std::vector<RetainerSet> retainer_sets;
  std::vector<RetainedPart> retained_parts;

  std::vector<Census> censuses;  // complete ones
  Recording recording;

  std::optional<TimeTotals> time;
  TickSpool ticks;  // an eventlog's, which `stacks` adds up
  Schedule schedule;
  PeakSeries heap_size;                                 // what the runtime took from the system
  PeakSeries heap_live;                                 // after each major collection
  std::uint64_t allocated = 0;                          // by the runtime's own count; 0 if unknown
  EventSpool messages;                                  // markers and messages
  EventSpool native_events;                             // ids from 320
  std::shared_ptr<const native::NativeLog> native_log;  // what those say, once they are decoded
  std::map<std::uint32_t, std::string> era_names;

  std::uint64_t events = 0;  // block markers left out
  std::uint64_t ipe_records = 0;
  double end_time = 0;  // of the latest event or census

  // Where and why reading stopped early; empty if it did not.
  std::string damage;
  bool may_go_on = false;             // reading stopped only because the file did
  bool finished = false;              // the program that wrote it has ended
  std::vector<std::string> notices;   // from the profiler
  std::vector<std::string> warnings;  // from the reader

  [[nodiscard]] bool truncated() const { return !damage.empty(); }
  [[nodiscard]] bool is_dragnet() const { return heap_kind.has_value(); }
  [[nodiscard]] bool is_native() const { return heap_kind == format::HeapKind::native; }
  [[nodiscard]] bool has_heap() const { return format == FileFormat::hp || !censuses.empty(); }
};

}  // namespace dragnet::report
