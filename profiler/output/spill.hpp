// Keeps censuses and corrections in a temporary file until GHC's biography samples can be made
// from them, so that the profiler's memory does not grow with the length of the run.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "profiler/format/rows.hpp"
#include "profiler/ids.hpp"
#include "profiler/output/file_writer.hpp"
#include "profiler/output/output.hpp"

namespace dragnet::profiler {

class Spill {
 public:
  using Visit = std::function<void(const std::vector<format::CensusRow>& by_cell,
                                   const format::RevisionSweep& revisions, Time taken)>;

  explicit Spill(const std::string& program) : Spill(FileWriter::temporary(), program) {}

  template <class Rows>
  void put_census(const Rows& rows, Era era, Time taken) {
    put(rows, {.era = era, .taken = taken});
  }
  void put_corrections(const std::vector<format::Correction>& corrections) { put(corrections, {}); }

  // A place to replay from. The census that is put next must have a row for every cell.
  [[nodiscard]] std::size_t position() const { return written_ + pending_.size(); }

  void replay(std::size_t from, std::size_t cells, const Visit& visit);

 private:
  struct Record {
    std::uint64_t size = 0;  // of the rows that follow
    std::uint64_t era = 0;   // 0 for corrections
    Time taken{};
  };

  Spill(std::unique_ptr<FileWriter> file, const std::string& program);

  template <class Rows>
  void put(const Rows& rows, Record record) {
    packed_.clear();
    for (const auto& row : rows) format::append_row(packed_, row);
    record.size = packed_.size();
    pending_.append(reinterpret_cast<const char*>(&record), sizeof record).append(packed_);
    if (pending_.size() > 1 << 16) flush();
  }
  void flush();
  void each_record(std::size_t from, const std::function<void(Record, std::string_view)>& visit);

  int descriptor_;
  Output output_;
  std::string packed_;
  std::string pending_;
  std::size_t written_ = 0;
};

}  // namespace dragnet::profiler
