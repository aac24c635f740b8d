#include "profiler/ipe_map.hpp"

#include <gtest/gtest.h>
#include <zstd.h>

#include <numeric>
#include <thread>
#include <vector>

namespace dragnet::profiler {
namespace {

Provenance record_for(std::uint64_t address, const std::string& module = "M") {
  return {"table", 21, "", "label" + std::to_string(address), module, "M.hs:1:1"};
}

// It lasts for good, as a batch must.
struct Module {
  Module(std::uint64_t first, std::size_t count, const std::string& name = "M") : addresses(count) {
    std::iota(addresses.begin(), addresses.end(), first);
    for (const std::uint64_t address : addresses) append_ipe_text(text, record_for(address, name));
    batch = {addresses, text};
  }
  void compress() {
    std::string packed(ZSTD_compressBound(text.size()), '\0');
    packed.resize(ZSTD_compress(packed.data(), packed.size(), text.data(), text.size(), 1));
    text = packed;
    batch = {addresses, text, unpack_zstd};
  }

  std::vector<std::uint64_t> addresses;
  std::string text;
  IpeBatch batch;
};

TEST(IpeMap, FindsWhatIsRegisteredBeforeOrAfterALookUp) {
  register_ipe((new Module(100, 3))->batch);
  EXPECT_EQ(lookup_ipe(102), record_for(102));
  EXPECT_EQ(lookup_ipe(103), std::nullopt);
  register_ipe((new Module(102, 2, "Later"))->batch);
  EXPECT_EQ(lookup_ipe(102), record_for(102, "Later"));
  EXPECT_EQ(lookup_ipe(103), record_for(103, "Later"));
}

TEST(IpeMap, ReadsZstdBatchesAndSurvivesDamagedOnes) {
  auto* const sound = new Module(10'000, 20'000);
  auto* const cut = new Module(50'000, 100);
  sound->compress();
  cut->compress();
  cut->batch.text.remove_suffix(20);
  register_ipe(sound->batch);
  register_ipe(cut->batch);
  EXPECT_EQ(lookup_ipe(29'999), record_for(29'999));
  EXPECT_EQ(lookup_ipe(50'000), std::nullopt);
}

TEST(IpeMap, ACursorGivesEachRecordOnce) {
  IpeCursor cursor;
  cursor.visit_new([](auto, auto) {});
  register_ipe((new Module(200, 2))->batch);
  register_ipe((new Module(300, 1))->batch);
  std::vector<std::uint64_t> seen;
  for (int i = 0; i < 2; ++i)
    cursor.visit_new([&](auto address, auto) { seen.push_back(address); });
  EXPECT_EQ(seen, (std::vector<std::uint64_t>{200, 201, 300}));
}

TEST(IpeMap, ThreadsRegisterAndLookUpAtOnce) {
  std::vector<std::jthread> threads;
  for (std::uint64_t thread = 1; thread <= 4; ++thread) {
    threads.emplace_back([thread] {
      for (std::uint64_t address = thread << 20; address < (thread << 20) + 400; address += 2) {
        register_ipe((new Module(address, 2))->batch);
        EXPECT_EQ(lookup_ipe(address + 1), record_for(address + 1));
      }
    });
  }
}

}  // namespace
}  // namespace dragnet::profiler
