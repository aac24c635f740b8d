#include "embed/hosted_heap.hpp"

#include <unistd.h>

#include <stdexcept>

#include "dragnet/closure_type.hpp"
#include "profiler/output/file_writer.hpp"

namespace dragnet::embed {

HostedHeap::HostedHeap(const profiler::Flags& flags)
    : flags_(flags),
      process_(getpid()),
      profiler_(flags.settings),
      tally_(profiler_.add_ledger().tally()),
      user_era_(flags.automatic_era_increment ? 1 : 0) {
  const std::string hp_path = flags.stem + ".hp";
  profiler_.start_hp(profiler::FileWriter::create(hp_path), hp_path);
  profiler_.log_provenance((flags.trace_classes & profiler::trace::provenance) != 0);
  if (flags.eventlog) {
    profiler_.start_log(profiler::FileWriter::create(flags.eventlog_path), flags.eventlog_path);
  }
  if (!flags.automatic_heap_samples) return;
  if (flags.census_bytes != 0) {
    next_byte_census_ = flags.census_bytes;
  } else {
    next_timed_census_ = flags.settings.pause_at({});
    next_early_census_ = profiler::Settings::early_growth(0);
  }
}

CostCentreId HostedHeap::add_centre(const profiler::CostCentre& centre) {
  return profiler_.catalogue().stacks.intern(centre);
}

SiteId HostedHeap::add_site(const SiteNames& names, bool use_unseen) {
  const std::tuple key{names.label, names.module, names.location, names.type, use_unseen};
  if (const auto known = site_ids_.find(key); known != site_ids_.end()) return known->second;

  const Provenance record{names.type,   static_cast<unsigned>(ClosureType::prim),
                          names.type,   names.label,
                          names.module, names.location};
  const SiteId site = profiler_.catalogue().intern(
      profiler::Site{sites_.size() + 1, names.type, names.type, names.type, record});
  sites_.push_back({use_unseen || (flags_.settings.contents & format::holds::biography) == 0});
  site_ids_.emplace(key, site);
  return site;
}

// The tree's push walks the whole stack, which an interpreter cannot afford at each call.
StackId HostedHeap::push(StackId stack, CostCentreId centre) {
  if (const auto known = pushes_.find({stack, centre}); known != pushes_.end()) {
    return known->second;
  }
  profiler::StackTree& stacks = profiler_.catalogue().stacks;
  if (stack >= stacks.nodes().size()) refuse("a stack");
  if (centre >= stacks.centres().size()) refuse("a cost centre");
  const StackId inner = stacks.push(stack, centre);
  pushes_.emplace(std::pair(stack, centre), inner);
  return inner;
}

void HostedHeap::find_cell(StackId stack, SiteId site) {
  profiler::Catalogue& catalogue = profiler_.catalogue();
  if (stack >= catalogue.stacks.nodes().size()) refuse("a stack");
  SiteState& state = sites_[site];
  const CellId cell = catalogue.intern(profiler::Cell{stack, site, user_era_, state.inherent});
  if (cell == inherent_.size()) inherent_.push_back(state.inherent);
  state.latest = {stack, cell};
}

void HostedHeap::poll() {
  until_poll_ = kPollWeight;
  if (profiler_.now() < next_timed_census_) return;
  census();
  const profiler::Time now = profiler_.now();
  if (now >= flags_.settings.interval) next_early_census_ = kNever;
  next_timed_census_ = now + flags_.settings.pause_at(now);
}

void HostedHeap::census() {
  abandon_if_forked();
  profiler_.census({.high_water = std::exchange(high_water_, live_)});
  if (allocated_ >= next_byte_census_) next_byte_census_ = allocated_ + flags_.census_bytes;
  if (live_ >= next_early_census_)
    next_early_census_ = live_ + profiler::Settings::early_growth(live_);
  if (flags_.automatic_era_increment) set_era(user_era_ + 1);
}

void HostedHeap::mark(std::string_view text) {
  if ((flags_.trace_classes & profiler::trace::user) == 0) return;
  abandon_if_forked();
  profiler_.put_text(format::Event::user_marker, text);
  if (profiler::Eventlog* log = profiler_.log()) log->flush();
}

void HostedHeap::set_era(std::uint32_t era) {
  if (std::exchange(user_era_, era) == era) return;
  for (SiteState& site : sites_) site.latest.reset();
}

void HostedHeap::give_up(std::string_view reason) {
  abandon_if_forked();
  profiler_.give_up(reason);
}

void HostedHeap::finish() {
  abandon_if_forked();
  profiler_.finish({.high_water = high_water_});
}

void HostedHeap::refuse(std::string_view id) {
  throw std::invalid_argument("the program passed " + std::string(id) +
                              " that this profiler did not make");
}

// The files are the parent's.
void HostedHeap::abandon_if_forked() {
  if (getpid() != process_) profiler_.abandon();
}

}  // namespace dragnet::embed
