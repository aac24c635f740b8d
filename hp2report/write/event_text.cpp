#include "hp2report/write/event_text.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "hp2report/base/text.hpp"
#include "hp2report/read/payload.hpp"
#include "profiler/format/rows.hpp"

namespace dragnet::report {
namespace {

// A field is a name, a colon and a kind. 1, 2, 4 and 8 are numbers of so many bytes, x an address,
// z a string, Z all remaining strings, L all remaining u32s, and I an interned string and its id.
// C, K and R are Dragnet's census, correction and retainer rows. A field without a name is skipped.
struct EventLayout {
  std::uint16_t id;
  std::string_view name;
  std::string_view fields{};
};

// clang-format off
constexpr EventLayout kEventLayouts[] = {
    {0, "create_thread", "thread:4"}, {1, "run_thread", "thread:4"},
    {2, "stop_thread", "thread:4 status:2 owner:4"}, {3, "thread_runnable", "thread:4"},
    {4, "migrate_thread", "thread:4 to:2"}, {7, "shutdown"}, {8, "thread_wakeup", "thread:4 on:2"},
    {9, "gc_start"}, {10, "gc_end"}, {11, "request_seq_gc"}, {12, "request_par_gc"},
    {15, "create_spark_thread", "thread:4"}, {16, "log_message", "text:z"},
    {17, "startup", "capabilities:2"}, {19, "user_message", "text:z"},
    {20, "gc_idle"}, {21, "gc_work"}, {22, "gc_done"},
    {25, "capset_create", "capset:4 kind:2"}, {26, "capset_delete", "capset:4"},
    {27, "capset_assign_cap", "capset:4 cap:2"}, {28, "capset_remove_cap", "capset:4 cap:2"},
    {29, "rts_identifier", ":4 name:z"}, {30, "program_args", ":4 arguments:Z"},
    {31, "program_env", ":4 variables:Z"}, {32, "process_id", ":4 pid:4"},
    {33, "parent_process_id", ":4 pid:4"},
    {34, "spark_counters",
     "created:8 dud:8 overflowed:8 converted:8 collected:8 fizzled:8 remaining:8"},
    {35, "spark_create"}, {36, "spark_dud"}, {37, "spark_overflow"}, {38, "spark_run"},
    {39, "spark_steal", "victim:2"}, {40, "spark_fizzle"}, {41, "spark_gc"},
    {42, "intern_string", "text:I"}, {43, "wall_clock_time", ":4 seconds:8 nanoseconds:4"},
    {44, "thread_label", "thread:4 label:z"},
    {45, "cap_create", "cap:2"}, {46, "cap_delete", "cap:2"},
    {47, "cap_disable", "cap:2"}, {48, "cap_enable", "cap:2"},
    {49, "heap_allocated", ":4 bytes:8"}, {50, "heap_size", ":4 bytes:8"},
    {51, "heap_live", ":4 bytes:8"},
    {52, "heap_info", ":4 generations:2 max_heap:8 nursery:8 megablock:8 block:8"},
    {53, "gc_stats", ":4 generation:2 copied:8 slop:8 fragmentation:8 threads:4 max_copied:8 "
                     "total_copied:8 balanced_copied:8"},
    {54, "gc_global_sync"}, {55, "task_create", "task:x cap:2 kernel_thread:8"},
    {56, "task_migrate", "task:x from:2 to:2"}, {57, "task_delete", "task:x"},
    {58, "user_marker", "text:z"}, {90, "mem_return", ":4 current:4 needed:4 returned:4"},
    {91, "blocks_size", ":4 bytes:8"},
    {100, "start_par_conj", "conjunction:x name:4"}, {101, "end_par_conj", "conjunction:x"},
    {102, "end_par_conjunct", "conjunction:x"}, {103, "conj_spark_create", "conjunction:x spark:4"},
    {104, "future_create", "future:x name:4"}, {105, "future_wait_no_suspend", "future:x"},
    {106, "future_wait_suspended", "future:x"}, {107, "future_signal", "future:x"},
    {108, "looking_for_global_context"}, {109, "work_stealing"},
    {110, "release_context", "thread:4"}, {111, "engine_sleeping"},
    {112, "looking_for_local_spark"}, {113, "calling_main"}, {114, "conj_spark_run", "spark:4"},
    {115, "conj_spark_steal", "victim:2 spark:4"}, {116, "reuse_thread", "thread:4 old:4"},
    {160, "heap_prof_begin", ":1 period:8 breakdown:4 filters:Z"},
    {161, "cost_centre", "id:4 label:z module:z location:z flags:1"},
    {162, "sample_begin", "era:8"}, {163, "sample_cost_centre", ":1 bytes:8 :1 stack:L"},
    {164, "sample_string", ":1 bytes:8 label:z"}, {165, "sample_end", "era:8"},
    {166, "bio_sample_begin", "era:8 nanoseconds:8"},
    {167, "tick_sample", "cap:4 tick:8 :1 stack:L"}, {168, "time_prof_begin", "interval:8"},
    {169, "ipe", "address:x table:z closure_type:z type:z label:z module:z location:z"},
    {210, "ticky_counter", "id:x arity:2 arguments:z name:z"},
    {211, "ticky_sample", "id:x entries:8 allocs:8 allocated:8"}, {212, "ticky_begin_sample"},
    {300, "dragnet_begin", "version:2 heap:1 contents:4"},
    {301, "stack", "id:4 parent:4 cost_centre:4"},
    {302, "site", "address:x description:z type:z closure_type:z"},
    {303, "cell", "id:4 stack:4 site:x era:4 flags:1"}, {304, "census_rows", "rows:C"},
    {305, "census_end", "era:4 high_water:8 allocated:8 resident:8"},
    {306, "correction_rows", "rows:K"}, {307, "corrections_end"},
    {308, "retainer_set", "id:4 flags:1 stacks:L"}, {309, "retainer_rows", "rows:R"},
    {310, "notice", "text:z"}, {311, "era_prof_begin", ":1 period:8 breakdown:4 filters:Z"},
};
// clang-format on
static_assert(std::ranges::is_sorted(kEventLayouts, {}, &EventLayout::id));

template <class Number>
void append_number(Number number, std::string& text) {
  const fmt::format_int digits(number);
  text.append(digits.data(), digits.size());
}

void append_string(std::string_view string, std::string& text) {
  text.append(1, '"').append(printable(string)).append(1, '"');
}

template <class Row>
void append_rows(std::string_view rows, std::string& text) {
  const bool whole = format::read_rows<Row>(rows, [&text](Row row) {
    char before = '(';
    format::each_field(row, [&](auto... fields) {
      ((text += std::exchange(before, ','), append_number(fields, text)), ...);
    });
    text += ')';
  });
  if (!whole) text += "...";
}

void append_field(char kind, Payload& fields, std::string& text) {
  switch (kind) {
    case '1':
      return append_number(unsigned{fields.u8()}, text);
    case '2':
      return append_number(fields.u16(), text);
    case '4':
      return append_number(fields.u32(), text);
    case '8':
      return append_number(fields.u64(), text);
    case 'x':
      text += fmt::format("{:#x}", fields.u64());
      return;
    case 'z':
      return append_string(fields.z(), text);
    case 'Z':
    case 'L':
      for (bool first = true; !fields.rest().empty(); first = false) {
        if (!first) text += ',';
        append_field(kind == 'Z' ? 'z' : '4', fields, text);
      }
      return;
    case 'I':
      if (const std::string_view rest = fields.rest(); rest.size() >= 4) {
        append_string(rest.substr(0, rest.size() - 4), text);
        append_number(Payload(rest.substr(rest.size() - 4)).u32(), text += " id=");
      }
      return;
    case 'C':
      return append_rows<format::CensusRow>(fields.rest(), text);
    case 'K':
      return append_rows<format::Correction>(fields.rest(), text);
    default:
      return append_rows<format::RetainerRow>(fields.rest(), text);
  }
}

}  // namespace

void describe_event(const RawEvent& event, std::string_view description, std::string& text) {
  const auto* layout = std::ranges::lower_bound(kEventLayouts, event.id, {}, &EventLayout::id);
  if (layout == std::end(kEventLayouts) || layout->id != event.id) {
    text += fmt::format("event_{} ", event.id);
    append_string(description, text);
    if (!event.payload.empty()) text += " bytes=";
    for (const char byte : event.payload)
      text += fmt::format("{:02x}", static_cast<unsigned char>(byte));
    return;
  }
  text += layout->name;
  Payload fields(event.payload);
  // Older runtimes wrote fewer fields.
  for (std::string_view rest = layout->fields; !rest.empty() && !fields.rest().empty();) {
    const std::size_t colon = rest.find(':');
    const std::size_t before = text.size();
    text.append(1, ' ').append(rest.substr(0, colon)).append(1, '=');
    append_field(rest[colon + 1], fields, text);
    if (colon == 0) text.resize(before);
    rest.remove_prefix(std::min(rest.size(), colon + 3));
  }
}

}  // namespace dragnet::report
