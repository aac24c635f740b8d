#include "profiler/output/spill.hpp"

#include <sys/mman.h>

#include <cstring>

namespace dragnet::profiler {

Spill::Spill(std::unique_ptr<FileWriter> file, const std::string& program)
    : descriptor_(file->descriptor()),
      output_(std::move(file), program, "the temporary file for GHC's biography samples") {}

void Spill::flush() {
  output_.write(pending_);
  written_ += pending_.size();
  pending_.clear();
}

void Spill::each_record(std::size_t from,
                        const std::function<void(Record, std::string_view)>& visit) {
  void* file = mmap(nullptr, written_, PROT_READ, MAP_PRIVATE, descriptor_, 0);
  if (file == MAP_FAILED) return;
  const char* bytes = static_cast<const char*>(file);
  while (from < written_) {
    Record record;
    std::memcpy(&record, bytes + from, sizeof record);
    visit(record, {bytes + from + sizeof record, record.size});
    from += sizeof record + record.size;
  }
  munmap(file, written_);
}

void Spill::replay(std::size_t from, std::size_t cells, const Visit& visit) {
  flush();
  if (output_.failed()) return;

  std::vector<format::Correction> corrections;
  each_record(from, [&](Record record, std::string_view rows) {
    if (record.era != 0) return;
    (void)format::read_rows<format::Correction>(rows,
                                                [&](auto row) { corrections.push_back(row); });
  });

  format::RevisionSweep revisions(std::move(corrections), cells);
  std::vector<format::CensusRow> by_cell(cells);
  each_record(from, [&](Record record, std::string_view rows) {
    if (record.era == 0) return;
    (void)format::read_rows<format::CensusRow>(rows, [&](auto row) { by_cell[row.cell] = row; });
    revisions.advance_to(static_cast<Era>(record.era));
    visit(by_cell, revisions, record.taken);
  });
}

}  // namespace dragnet::profiler
