#pragma once

#include <libelf.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "posix/descriptor.hpp"

namespace dragnet::report::native {

class ElfFile {
 public:
  // Nothing unless it is a regular file in ELF format.
  static std::optional<ElfFile> open(const std::string& path);

  [[nodiscard]] Elf* get() const { return elf_.get(); }
  [[nodiscard]] std::string build_id() const;  // in hexadecimal, or empty
  [[nodiscard]] std::string debug_link() const;
  [[nodiscard]] bool has_dwarf() const;
  [[nodiscard]] bool has_all_symbols() const;
  [[nodiscard]] bool has_interpreter() const;
  [[nodiscard]] bool exports(std::string_view function) const;
  [[nodiscard]] std::vector<std::string> needed_libraries() const;

  struct Function {
    std::string_view symbol;  // valid as long as this file
    std::uint64_t start = 0;
  };
  // The symbol whose extent holds each address, never merely the nearest. Addresses rise.
  [[nodiscard]] std::vector<Function> functions_at(std::span<const std::uint64_t> addresses) const;
  // By the unwind table, which even a stripped file has. The address itself if that fails.
  [[nodiscard]] std::uint64_t function_start(std::uint64_t address) const;

 private:
  ElfFile(Descriptor file, Elf* elf) : file_(std::move(file)), elf_(elf, elf_end) {}

  [[nodiscard]] Elf_Scn* section_of_type(unsigned type) const;
  template <class Visit>
  void each_function(unsigned table, Visit visit) const;

  Descriptor file_;
  std::unique_ptr<Elf, int (*)(Elf*)> elf_;
};

}  // namespace dragnet::report::native
