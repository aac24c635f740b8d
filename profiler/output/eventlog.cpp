#include "profiler/output/eventlog.hpp"

#include <unistd.h>

#include <algorithm>

namespace dragnet::profiler {
namespace {

using format::Event;
using namespace std::string_view_literals;

constexpr std::uint8_t kProfileId = 0;

std::string log_header(std::span<const format::EventType> own_events) {
  std::string bytes = "hdrbhetb";
  for (const auto types : {std::span<const format::EventType>(format::kEventTypes), own_events}) {
    for (const format::EventType& type : types) {
      append_fields(bytes, "etb\0"sv, type.id, type.size,
                    static_cast<std::uint32_t>(type.description.size()), type.description,
                    std::uint32_t{0}, "ete\0"sv);
    }
  }
  return bytes + "hetehdredatb";
}

// GHC's events have one byte for the depth, so they keep the innermost 255.
void pack_stack(std::string& packed, const std::vector<CostCentreId>& path) {
  const auto depth = static_cast<std::uint8_t>(std::min<std::size_t>(path.size(), 255));
  append_fields(packed, depth);
  for (const CostCentreId centre : std::span(path).first(depth)) append_fields(packed, centre);
}

}  // namespace

Eventlog::Eventlog(Output output, const Settings& settings, const Catalogue& catalogue,
                   const Selection& selection, std::span<const format::EventType> own_events,
                   Time now)
    : output_(std::move(output)),
      settings_(settings),
      catalogue_(catalogue),
      selection_(selection) {
  output_.write(log_header(own_events));
  put_identity(now);
  put(Event::dragnet_begin, now, format::kVersion, settings.heap, settings.contents);
  if (settings.breakdown != format::Breakdown::none) {
    const Filters& filters = settings.filters;
    append_fields(packed_, kProfileId, settings.interval.count(), settings.breakdown);
    for (const std::string* filter :
         {&filters.module, &filters.description, &filters.type, &filters.cost_centre,
          &filters.stack, &filters.retainer, &filters.biography}) {
      append_fields(packed_, Terminated{log_text(*filter)});
    }
    // ghc-events 0.17 stops at the code of -he.
    const bool is_known = settings.breakdown != format::Breakdown::era;
    put_packed(is_known ? Event::heap_prof_begin : Event::era_prof_begin, now);
  }
  if (settings.tick != Time{}) put(Event::time_prof_begin, now, settings.tick.count());
}

void Eventlog::put_identity(Time now) {
  constexpr std::uint16_t kProcessKind = 2;
  constexpr std::uint16_t kClockKind = 3;
  put(Event::capset_create, now, kProcessCapset, kProcessKind);
  put(Event::capset_create, now, kClockCapset, kClockKind);

  timespec wall{};
  clock_gettime(CLOCK_REALTIME, &wall);
  put(Event::wall_clock_time, now, kClockCapset, static_cast<std::uint64_t>(wall.tv_sec),
      static_cast<std::uint32_t>(wall.tv_nsec));
  put(Event::process_id, now, kProcessCapset, static_cast<std::uint32_t>(getpid()));
  put(Event::parent_process_id, now, kProcessCapset, static_cast<std::uint32_t>(getppid()));
  put(Event::rts_identifier, now, kProcessCapset, std::string_view("Dragnet-" DRAGNET_VERSION));

  append_fields(packed_, kProcessCapset);
  for (const std::string& argument : settings_.arguments) {
    const std::string text = log_text(argument);
    if (packed_.size() + text.size() >= format::kMaxPayload) break;
    append_fields(packed_, Terminated{text});
  }
  put_packed(Event::program_args, now);
}

void Eventlog::put_packed(Event event, Time time) {
  put(event, time, packed_);
  packed_.clear();
}

void Eventlog::define_stacks(Time now) {
  const StackTree& stacks = catalogue_.stacks;
  for (; next_centre_ < stacks.centres().size(); ++next_centre_) {
    const CostCentre& centre = stacks.centres()[next_centre_];
    put(Event::cost_centre, now, next_centre_, Terminated{log_text(centre.label)},
        Terminated{log_text(centre.module)}, Terminated{log_text(centre.location)},
        std::uint8_t{centre.is_caf});
  }
  for (; next_stack_ < stacks.nodes().size(); ++next_stack_) {
    const StackTree::Node& node = stacks.nodes()[next_stack_];
    put(Event::stack, now, next_stack_, node.parent, node.top);
  }
}

void Eventlog::define_cells(Time now) {
  using format::cell_flag::filtered_out;
  define_stacks(now);
  for (; next_site_ < catalogue_.sites().size(); ++next_site_) {
    const Site& site = catalogue_.sites()[next_site_];
    put(Event::site, now, site.address, Terminated{log_text(site.description)},
        Terminated{log_text(site.type)}, Terminated{log_text(site.closure_type)});
  }
  for (; next_cell_ < catalogue_.cells().size(); ++next_cell_) {
    const Cell& cell = catalogue_.cells()[next_cell_];
    const std::uint8_t flags = (cell.inherent ? format::cell_flag::inherent : 0) |
                               (selection_.has_cell(next_cell_) ? 0 : filtered_out);
    put(Event::cell, now, next_cell_, cell.stack, catalogue_.sites()[cell.site].address,
        cell.user_era, flags);
  }
  if ((settings_.contents & format::holds::retainers) == 0) return;
  for (; next_set_ < catalogue_.retainer_sets.size(); ++next_set_) {
    append_fields(packed_, next_set_,
                  selection_.has_set(next_set_) ? std::uint8_t{0} : filtered_out);
    for (const StackId member : catalogue_.retainer_sets.members(next_set_)) {
      append_fields(packed_, member);
    }
    put_packed(Event::retainer_set, now);
  }
}

void Eventlog::define_provenance(Time now) {
  ipe_.visit_new([&](std::uint64_t address, std::string_view fields) {
    put_provenance(now, address, parse_ipe_text(fields));
  });
  for (; next_provenance_ < catalogue_.sites().size(); ++next_provenance_) {
    const Site& site = catalogue_.sites()[next_provenance_];
    if (site.provenance) put_provenance(now, site.address, *site.provenance);
  }
}

void Eventlog::put_provenance(Time now, std::uint64_t address, const Provenance& record) {
  put(Event::ipe, now, address, Terminated{log_text(record.table_name)},
      Terminated{std::to_string(record.closure_type)}, Terminated{log_text(record.type)},
      Terminated{log_text(record.label)}, Terminated{log_text(record.module)},
      Terminated{log_text(record.location)});
}

// A replayed sample is stamped with the time of its census, not of its writing as in GHC. Readers
// sort by time anyway, and under a biography filter there is no other place for that time.
void Eventlog::put_sample(const std::vector<Band>& bands, Time taken, std::uint64_t era) {
  const bool by_biography = settings_.breakdown == format::Breakdown::biography;
  if (by_biography) {
    put(Event::bio_sample_begin, taken, era, taken.count());
  } else {
    put(Event::sample_begin, taken, era);
  }
  for (const Band& band : bands) {
    if (band.bytes == 0 && !by_biography) continue;
    if (settings_.breakdown == format::Breakdown::stack) {
      append_fields(packed_, kProfileId, band.bytes);
      pack_stack(packed_, band.stack);
      put_packed(Event::sample_cost_centre, taken);
    } else {
      put(Event::sample_string, taken, kProfileId, band.bytes, Terminated{band.label});
    }
  }
  put(Event::sample_end, taken, era);
}

void Eventlog::put_tick(Time now, std::uint32_t capability, std::uint64_t tick, StackId stack) {
  define_stacks(now);
  append_fields(packed_, capability, tick);
  pack_stack(packed_, catalogue_.stacks.path(stack));
  put_packed(Event::tick_sample, now);
}

void Eventlog::put_block(EventBuffer& events) {
  if (events.size() == 0) return;
  flush();
  output_.write(events.block());
  events.clear();
}

void Eventlog::flush() {
  output_.write(events_.block());
  events_.clear();
}

void Eventlog::close(Time now) {
  put(Event::capset_delete, now, kProcessCapset);
  put(Event::capset_delete, now, kClockCapset);
  flush();
  output_.write("\xFF\xFF");
}

}  // namespace dragnet::profiler
