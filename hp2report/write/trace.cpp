#include <absl/container/flat_hash_map.h>

#include <cmath>

#include "hp2report/analysis/schedule_sweep.hpp"
#include "hp2report/base/refusal.hpp"
#include "hp2report/write/exports.hpp"
#include "hp2report/write/json.hpp"

namespace dragnet::report {
namespace {

// A capability is a thread of the trace. A conjunction's runs overlap, so they are async slices.
class TraceWriter {
 public:
  TraceWriter(const Report& report, Output& out)
      : report_(report), profile_(report.profile), out_(out) {}

  void write() {
    out_.print(
        "{{\"displayTimeUnit\":\"ms\",\"traceEvents\":[\n"
        R"({{"ph":"M","pid":1,"name":"process_name","args":{{"name":{}}}}})",
        json_string(profile_.job.empty() ? profile_.path : profile_.job));
    for (const auto& [capability, sparks] : profile_.schedule.capabilities) {
      out_.print(
          ",\n"
          R"({{"ph":"M","pid":1,"tid":{},"name":"thread_name","args":{{"name":"Capability {}"}}}})",
          track_of(capability), capability);
    }
    sweep_schedule(
        profile_, [this](const ActivitySpan& span) { write_span(span); },
        [this](const ConjunctionRun& run) { write_run(run); });
    write_counters();
    for (const Marker& marker : report_.markers) {
      out_.print(
          ",\n"
          R"({{"ph":"i","s":"p","pid":1,"ts":{:.3f},"name":{}}})",
          1e6 * marker.time, json_string(marker.text));
    }
    out_.write("\n]}\n");
  }

 private:
  static int track_of(std::uint16_t capability) { return capability + 2; }

  [[nodiscard]] bool overlaps(double start, double end) const {
    return end >= report_.selection.from && start <= report_.selection.to;
  }

  void write_span(const ActivitySpan& span) {
    if (!overlaps(span.start, span.end)) return;
    // Whole nanoseconds, so that rounding never makes neighbours overlap.
    const auto start = static_cast<std::uint64_t>(std::round(std::min(span.start, 1e10) * 1e9));
    const auto length =
        static_cast<std::uint64_t>(std::round(std::min(span.end, 1e10) * 1e9)) - start;
    out_.print(
        ",\n"
        R"({{"ph":"X","pid":1,"tid":{},"ts":{}.{:03},"dur":{}.{:03},"name":)",
        track_of(span.capability), start / 1000, start % 1000, length / 1000, length % 1000);
    const auto label = profile_.schedule.thread_labels.find(span.thread);
    if (span.collecting) {
      out_.write("\"GC\"}");
    } else if (label != profile_.schedule.thread_labels.end()) {
      out_.print("{}}}", json_string(label->second));
    } else {
      out_.print("\"thread {}\"}}", span.thread);
    }
  }

  void write_run(const ConjunctionRun& run) {
    if (!overlaps(run.start, run.end)) return;
    const auto [name, fresh] = names_.try_emplace(run.name);
    if (fresh) name->second = json_string(conjunction_name(profile_, run.name));
    out_.print(
        ",\n"
        R"({{"ph":"b","cat":"conjunction","pid":1,"id":{},"ts":{:.3f},"name":{},)"
        R"("args":{{"sparks":{},"stolen":{},"work_ms":{:.6f},"barrier_wait_ms":{:.6f},"future_wait_ms":{:.6f}}}}})",
        run.serial, 1e6 * run.start, name->second, run.sparks, run.stolen, 1e3 * run.work,
        1e3 * run.barrier_wait, 1e3 * run.future_wait);
    out_.print(
        ",\n"
        R"({{"ph":"e","cat":"conjunction","pid":1,"id":{},"ts":{:.3f},"name":{}}})",
        run.serial, 1e6 * run.end, name->second);
  }

  void write_counter(std::string_view name, const Reading& reading) {
    if (!report_.selection.covers(reading.time)) return;
    out_.print(
        ",\n"
        R"({{"ph":"C","pid":1,"ts":{:.3f},"name":"{}","args":{{"bytes":{}}}}})",
        1e6 * reading.time, name, reading.bytes);
  }

  void write_counters() {
    for (const Reading& reading : profile_.heap_size.readings())
      write_counter("Heap size", reading);
    for (const Reading& reading : profile_.heap_live.readings())
      write_counter("Live after collection", reading);
    if (!report_.heap) return;
    for (std::size_t at = 0; at < report_.heap->totals.size(); ++at) {
      const Census& census = profile_.censuses[report_.heap->first + at];
      write_counter("Census", {census.time, report_.heap->totals[at]});
      if (census.resident > 0) write_counter("Resident", {census.time, census.resident});
    }
  }

  const Report& report_;
  const Profile& profile_;
  Output& out_;
  absl::flat_hash_map<std::uint32_t, std::string> names_;
};

}  // namespace

void write_trace(const Report& report, Output& out) {
  if (!report.parallel && !report.heap && report.profile.heap_live.empty()) {
    throw Refusal("it has no scheduler events or heap samples for a trace; run with +RTS -l");
  }
  TraceWriter(report, out).write();
}

}  // namespace dragnet::report
