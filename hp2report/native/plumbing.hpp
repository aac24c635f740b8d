// Tells code that only hands memory on from code that wants it.
#pragma once

#include <string_view>

#include "hp2report/native/native_log.hpp"

namespace dragnet::report::native {

// The C and C++ libraries, and the loader.
bool is_runtime_library(const Module& module);

// A standard library, a well-known container, or an allocator's wrapper. `function` is shortened.
bool is_plumbing(std::string_view function, std::string_view file, const Module& module);

}  // namespace dragnet::report::native
