// The classes of event that -l selects, each named by a letter.
#pragma once

#include <string_view>

namespace dragnet::profiler {

using TraceClasses = unsigned;

// 0 for a letter that names none.
constexpr TraceClasses trace_class(char letter) {
  const std::size_t index = std::string_view("sgnpfuTI").find(letter);
  return index == std::string_view::npos ? 0 : 1U << index;
}

namespace trace {
inline constexpr TraceClasses scheduler = trace_class('s');
inline constexpr TraceClasses heap = trace_class('g');
inline constexpr TraceClasses spark_counters = trace_class('p');
inline constexpr TraceClasses each_spark = trace_class('f');
inline constexpr TraceClasses user = trace_class('u');
inline constexpr TraceClasses provenance = trace_class('I');
inline constexpr TraceClasses by_default = scheduler | heap | spark_counters | user | provenance;
inline constexpr TraceClasses all = 0xFF;
}  // namespace trace

}  // namespace dragnet::profiler
