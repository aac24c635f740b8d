#include "hp2report/base/tape.hpp"

#include <fcntl.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <new>

#include "hp2report/base/refusal.hpp"

namespace dragnet::report {
namespace {

// /tmp is often in memory, which is what the tape is there to spare.
std::string spill_folder() {
  const char* chosen = std::getenv("TMPDIR");
  if (chosen != nullptr && *chosen != '\0') return chosen;
  return ::access("/var/tmp", W_OK) == 0 ? "/var/tmp" : "/tmp";
}

[[noreturn]] void fail_to_spill() {
  const char* cause = std::strerror(errno);
  throw Refusal("cannot use a temporary file in {}: {}; set TMPDIR to a folder with room",
                spill_folder(), cause);
}

}  // namespace

void Tape::Free::operator()(char* chunk) const { std::free(chunk); }

void Tape::start_chunk() {
  if (chunks_.size() <= memory_chunks_) {
    chunks_.emplace_back(static_cast<char*>(std::aligned_alloc(kChunk, kChunk)));
    if (!chunks_.back()) throw std::bad_alloc();
    // A long tape is filled faster without 512 page faults a chunk; a short one stays small.
    if (chunks_.size() > 1) ::madvise(chunks_.back().get(), kChunk, MADV_HUGEPAGE);
    return;
  }
  if (!file_.is_open()) {
    std::string name = spill_folder() + "/hp2report-XXXXXX";
    file_ = Descriptor(::mkostemp(name.data(), O_CLOEXEC));
    if (!file_.is_open()) fail_to_spill();
    ::unlink(name.c_str());
  }
  if (!file_.write_all({chunks_.back().get(), kChunk})) fail_to_spill();
  ++spilled_;
}

void Tape::append(std::string_view bytes) {
  while (!bytes.empty()) {
    const std::size_t used = size_ % kChunk;
    if (used == 0) start_chunk();
    const std::size_t copied = bytes.copy(chunks_.back().get() + used, kChunk - used);
    bytes.remove_prefix(copied);
    size_ += copied;
  }
}

const char* Tape::in_memory(std::uint64_t chunk) const {
  if (chunk < memory_chunks_) return chunks_[chunk].get();
  return chunk == memory_chunks_ + spilled_ ? chunks_.back().get() : nullptr;
}

std::string_view Tape::read(std::uint64_t offset, std::size_t size, std::string& scratch) const {
  for (std::size_t done = 0; done < size;) {
    const std::uint64_t at = offset + done;
    const std::size_t piece = std::min<std::size_t>(size - done, kChunk - at % kChunk);
    const char* chunk = in_memory(at / kChunk);
    if (chunk != nullptr && piece == size) return {chunk + at % kChunk, size};
    if (scratch.size() < size) scratch.resize(size);
    if (chunk != nullptr) {
      std::memcpy(&scratch[done], chunk + at % kChunk, piece);
    } else if (::pread(file_.get(), &scratch[done], piece,
                       static_cast<off_t>(at - memory_chunks_ * kChunk)) !=
               static_cast<ssize_t>(piece)) {
      fail_to_spill();
    }
    done += piece;
  }
  return {scratch.data(), size};
}

}  // namespace dragnet::report
