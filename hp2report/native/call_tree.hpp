// A log's stacks of addresses, seen as stacks of functions.
#pragma once

#include <string>
#include <vector>

#include "hp2report/model/profile.hpp"
#include "hp2report/native/native_log.hpp"

namespace dragnet::report::native {

// One function on a stack. A frame has several where calls were inlined.
struct Step {
  std::string function;  // shortened; module and offset if it has no name
  std::string location;  // of the call
  std::string declared_at;
  const Module* module = nullptr;
  bool is_named = false;
  bool is_plumbing = false;
};

// A pattern is a function, with or without its scope, or a module. It may hold * and ?.
bool matches(const Step& step, const std::string& pattern);

// Innermost first, and never empty. Those that match `skip` count as plumbing.
std::vector<Step> steps_of(const Frame& frame, const NativeLog& log,
                           const std::vector<std::string>& skip);

// Makes functions the profile's cost centres, leaves the plumbing out of its stacks, and gives each
// cell the site at which the program's own code asked for the memory. Hides the cells whose stacks
// match no pattern of `focus`, if there is any.
void rewrite_stacks(Profile& profile, const NativeLog& log, const std::vector<std::string>& skip,
                    const std::vector<std::string>& focus);

}  // namespace dragnet::report::native
