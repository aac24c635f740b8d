#pragma once

#include <cstdint>

// The linker's names for the two ends of this library's code.
extern "C" [[gnu::visibility("hidden")]] const char __ehdr_start[];
extern "C" [[gnu::visibility("hidden")]] const char __etext[];

namespace dragnet::native {

inline bool is_own_code(std::uintptr_t address) {
  return address >= reinterpret_cast<std::uintptr_t>(__ehdr_start) &&
         address < reinterpret_cast<std::uintptr_t>(__etext);
}

}  // namespace dragnet::native
