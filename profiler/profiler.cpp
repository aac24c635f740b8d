#include "profiler/profiler.hpp"

#include <algorithm>

namespace dragnet::profiler {

using format::Breakdown;
using format::Event;

Profiler::Profiler(Settings settings)
    : settings_(std::move(settings)),
      catalogue_(settings_),
      selection_(catalogue_, settings_.filters),
      sampler_(catalogue_, settings_.max_cells),
      bands_(catalogue_, selection_, settings_) {
  const bool wants_biography =
      settings_.breakdown == Breakdown::biography ||
      (settings_.breakdown != Breakdown::none && !settings_.filters.biography.empty());
  // Retainer rows take no corrections, so their samples need not wait.
  if (wants_biography && (settings_.contents & format::holds::retainers) == 0) {
    spill_.emplace(settings_.program);
  }
}

void Profiler::start_log(std::unique_ptr<LogWriter> writer, std::string name,
                         std::span<const format::EventType> own_events) {
  log_.emplace(Output(std::move(writer), settings_.program, std::move(name)), settings_, catalogue_,
               selection_, own_events, now());
  if (logs_provenance_) log_->define_provenance(now());
  log_->flush();
  needs_every_row_ = true;
  if (spill_) log_start_in_spill_ = spill_->position();
}

void Profiler::start_hp(std::unique_ptr<LogWriter> writer, std::string name) {
  hp_.emplace(Output(std::move(writer), settings_.program, std::move(name)), settings_);
}

void Profiler::census(const HeapFacts& facts) {
  if (gave_up_) return;
  try {
    sampler_.take_census();
  } catch (const LimitReached& limit) {
    return give_up(limit.what());
  }
  const Time taken = now();

  if (settings_.breakdown != Breakdown::none) {
    if (std::exchange(needs_every_row_, false)) {
      put_rows(sampler_.rows(), facts, taken);
    } else {
      std::vector<format::CensusRow> changed;
      changed.reserve(sampler_.changed().size());
      for (const CellId cell : sampler_.changed()) changed.push_back(sampler_.rows()[cell]);
      put_rows(changed, facts, taken);
    }
    if ((settings_.contents & format::holds::retainers) != 0) {
      put_sample(bands_.sample(facts.retainers), taken);
    } else if (!spill_) {
      put_sample(bands_.sample(sampler_.rows(), nullptr), taken);
    }
  }
  if (taken >= corrections_due_ || sampler_.corrections_full()) flush_corrections();
  if (log_) log_->flush();
  if (hp_) hp_->flush();
}

template <class Rows>
void Profiler::put_rows(const Rows& rows, const HeapFacts& facts, Time taken) {
  const Era ended = sampler_.era() - 1;
  if (spill_) spill_->put_census(rows, ended, taken);
  if (!log_) return;
  if (logs_provenance_) log_->define_provenance(taken);
  log_->define_cells(taken);
  log_->put_rows(Event::census_rows, taken, rows);
  log_->put_rows(Event::retainer_rows, taken, facts.retainers);
  log_->put(Event::census_end, taken, ended, std::max(facts.high_water, sampler_.latest().live()),
            sampler_.allocated(), facts.resident);
}

void Profiler::put_sample(const std::vector<Band>& bands, Time taken) {
  if (log_) log_->put_sample(bands, taken, 0);
  if (hp_) hp_->put_sample(bands, taken);
}

// At every census, corrections would be quadratic in the length of the run.
void Profiler::flush_corrections() {
  if (gave_up_) return;
  const std::vector<format::Correction> corrections = sampler_.take_corrections();
  const Time time = now();
  corrections_due_ = time + std::max<Time>(std::chrono::seconds(1), time / 10);
  if (spill_) spill_->put_corrections(corrections);
  if (log_ && settings_.breakdown != Breakdown::none) {
    log_->put_rows(Event::correction_rows, time, corrections);
    log_->put(Event::corrections_end, time);
    log_->flush();
  }
}

void Profiler::stop_log() {
  flush_corrections();
  close_log();
}

void Profiler::stop() {
  stop_log();
  close_hp();
}

void Profiler::finish(const HeapFacts& facts) {
  census(facts);
  stop();
}

void Profiler::give_up(std::string_view reason) {
  if (std::exchange(gave_up_, true) || (!log_ && !hp_)) return;
  const std::string message = "profiling stopped early: " + std::string(reason);
  complain(settings_.program, message + ". The program runs on.");
  put_text(Event::notice, message);
  close_log();
  close_hp();
}

void Profiler::abandon() {
  gave_up_ = true;
  log_.reset();
  hp_.reset();
  spill_.reset();
}

void Profiler::close_log() {
  if (!log_) return;
  if (spill_) {
    spill_->replay(log_start_in_spill_, catalogue_.cells().size(),
                   [&](const auto& rows, const auto& revisions, Time taken) {
                     log_->put_sample(bands_.sample(rows, &revisions), taken, sampler_.era());
                   });
  }
  log_->close(now());
  log_.reset();
}

void Profiler::close_hp() {
  if (!hp_) return;
  if (spill_) {
    spill_->replay(0, catalogue_.cells().size(),
                   [&](const auto& rows, const auto& revisions, Time taken) {
                     hp_->put_sample(bands_.sample(rows, &revisions), taken);
                   });
  }
  hp_->close(now());
  hp_.reset();
}

void Profiler::put_text(Event event, std::string_view text) {
  if (log_) log_->put(event, now(), log_text(text, format::kMaxPayload));
}

}  // namespace dragnet::profiler
