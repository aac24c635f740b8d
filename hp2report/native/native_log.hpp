// What a native program's own events say. See docs/log-format-native.md.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "hp2report/model/profile.hpp"
#include "profiler/format/native_events.hpp"

namespace dragnet::report::native {

// How much a module's files say about its code.
enum class Detail : std::uint8_t { nothing, exported_symbols, all_symbols, source_lines };

// One function at one place in it. Whatever is not known is empty or 0.
struct Call {
  std::string function;
  std::string file;
  std::uint32_t line = 0;
  std::uint32_t declared_line = 0;  // where the function begins
};

struct FrameName {
  Detail detail = Detail::nothing;
  std::uint64_t function_start = 0;
  std::vector<Call> calls;  // innermost first; all but the last were inlined
};

struct Module {
  std::string name;
  std::string path;
  std::string build_id;
};

struct Frame {
  std::uint32_t module = format::native::kNoModule;
  std::uint64_t address = 0;
  FrameName name{};
  bool is_newly_named = false;  // the log does not hold this name
};

struct NativeLog {
  std::map<std::uint32_t, Module> modules = {{format::native::kNoModule, {"[generated]", "", ""}}};
  std::map<std::uint32_t, Frame> frames;  // by the id of the cost centre; each has its module
  std::vector<format::native::LastTouchRow> last_touches;
  std::map<std::uint32_t, std::string> phases;
};

NativeLog read_native_log(const Profile& profile);

}  // namespace dragnet::report::native
