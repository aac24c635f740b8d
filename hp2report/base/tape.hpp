// Note [One pass, then the tape]
// ~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~
// A profile is parsed once. Definitions stay in memory. Whatever grows with the length of the run
// (census rows, corrections, messages, scheduler events) goes on a tape in a form that is much
// cheaper to read again than the file. So pipes and compressed files need no second read, and
// memory follows the number of bands, not the size of the file.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "posix/descriptor.hpp"

namespace dragnet::report {

// Append-only bytes: the first `memory_limit` in memory, the rest in a nameless temporary file.
class Tape {
 public:
  static constexpr std::size_t kChunk = std::size_t{1} << 21;

  explicit Tape(std::size_t memory_limit = 4 * kChunk) : memory_chunks_(memory_limit / kChunk) {}

  void append(std::string_view bytes);
  [[nodiscard]] std::uint64_t size() const { return size_; }

  // The result may lie in `scratch`. Safe from several threads once nothing is appended.
  [[nodiscard]] std::string_view read(std::uint64_t offset, std::size_t size,
                                      std::string& scratch) const;

 private:
  struct Free {
    void operator()(char* chunk) const;
  };
  using Chunk = std::unique_ptr<char, Free>;

  void start_chunk();
  [[nodiscard]] const char* in_memory(std::uint64_t chunk) const;

  std::size_t memory_chunks_;
  std::vector<Chunk> chunks_;  // the first ones, then the one being filled
  std::uint64_t spilled_ = 0;  // chunks between those, which are in `file_`
  std::uint64_t size_ = 0;
  Descriptor file_;
};

}  // namespace dragnet::report
