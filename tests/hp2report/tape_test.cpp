#include <gtest/gtest.h>

#include <random>

#include "hp2report/base/sorted_spool.hpp"
#include "hp2report/base/tape.hpp"
#include "hp2report/model/peak_series.hpp"

namespace dragnet::test {
namespace {

TEST(Tape, GivesBackAnyRangeFromMemoryAndFromItsFile) {
  std::mt19937_64 random(1);
  std::string piece(100'003, '\0');
  for (char& byte : piece) byte = static_cast<char>(random());
  report::Tape tape(report::Tape::kChunk);
  std::string all;
  while (all.size() < 4 * report::Tape::kChunk) {
    tape.append(piece);
    all += piece;
  }
  std::string scratch;
  for (int round = 0; round < 100; ++round) {
    const std::size_t offset = random() % all.size();
    const std::size_t size = std::min<std::size_t>(all.size() - offset, random() % 3'000'000);
    ASSERT_TRUE(tape.read(offset, size, scratch) == std::string_view(all).substr(offset, size));
  }
}

struct Numbered {
  std::uint32_t key;
  std::uint32_t number;
  bool operator==(const Numbered&) const = default;
};

TEST(SortedSpool, IsAStableSort) {
  std::mt19937 random(2);
  report::SortedSpool<Numbered, &Numbered::key> spool;
  std::vector<Numbered> expected;
  for (std::uint32_t number = 0; number < 200'000; ++number) {
    // Ordered stretches, then disorder.
    expected.push_back(
        {number < 50'000 ? number % 9000 : static_cast<std::uint32_t>(random() % 9000), number});
    spool.add(expected.back());
  }
  spool.seal();
  std::ranges::stable_sort(expected, {}, &Numbered::key);
  std::vector<Numbered> found;
  decltype(spool)::Cursor cursor(spool);
  cursor.advance_to(4000, [&](const Numbered& record) { found.push_back(record); });
  EXPECT_EQ(found.back().key, 4000);
  cursor.advance_to(9000, [&](const Numbered& record) { found.push_back(record); });
  EXPECT_TRUE(found == expected);
}

TEST(PeakSeries, StaysSmallAndKeepsASpike) {
  report::PeakSeries series;
  for (std::uint64_t at = 0; at < 100'000; ++at) series.add(at * 1'000'000, at == 777 ? 99 : 1);
  const std::vector<report::Reading> readings = series.readings();
  EXPECT_LE(readings.size(), report::PeakSeries::kBuckets);
  EXPECT_DOUBLE_EQ(std::ranges::max(readings, {}, &report::Reading::bytes).time, 0.777);
}

}  // namespace
}  // namespace dragnet::test
