#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "hp2report/native/elf_file.hpp"
#include "hp2report/native/native_log.hpp"

namespace dragnet::report::native {

struct DwarfCalls {
  std::vector<Call> calls;  // innermost first; empty where DWARF does not cover the address
  bool outermost_is_qualified = false;
};

// The source position of each address, through all inlining. Addresses rise. Each unit that holds
// any is walked once, and the others are not read.
std::vector<DwarfCalls> dwarf_calls_at(const ElfFile& file,
                                       std::span<const std::uint64_t> addresses);

}  // namespace dragnet::report::native
