// Random histories, against an oracle that remembers every object's whole life.
#include <gtest/gtest.h>

#include <map>
#include <random>
#include <sstream>

#include "tests/embed/profile.hpp"
#include "tests/support/command.hpp"

namespace dragnet::test {
namespace {

using Census = std::map<std::string, std::int64_t>;

struct Life {
  std::size_t bytes;
  std::string site;
  int born;
  dragnet_tag tag;
  int first_use = 0;
  int last_use = 0;
  int died = INT32_MAX;

  [[nodiscard]] std::string state_at(int era) const {
    if (site == "opaque") return "INHERENT_USE";
    if (first_use == 0) return "VOID";
    return era < first_use ? "LAG" : era <= last_use ? "USE" : "DRAG";
  }
};

constexpr int kEras = 30;

std::vector<Life> live_at_random(Profile& profile, unsigned seed) {
  std::mt19937 random(seed);
  std::vector<Life> lives;
  for (int era = 1; era <= kEras; ++era) {
    for (int step = 0; step < 60; ++step) {
      const unsigned action = lives.empty() ? 0 : random() % 4;
      if (action == 0) {
        const std::string name = std::array{"apple", "pear", "plum", "opaque"}[random() % 4];
        const dragnet_site site =
            profile.site(name.c_str(), name == "opaque" ? DRAGNET_USE_UNSEEN : 0);
        const std::size_t bytes = 1 + random() % 500;
        lives.push_back({bytes, name, era, dragnet_born(profile, DRAGNET_MAIN, site, bytes)});
        continue;
      }
      Life& life = lives[random() % lives.size()];
      if (life.died <= era) continue;
      if (action == 1) {
        dragnet_died(profile, life.tag, life.bytes);
        life.died = era;
      } else {
        dragnet_used(profile, &life.tag, life.bytes);
        if (life.first_use == 0) life.first_use = era;
        life.last_use = era;
      }
    }
    era < kEras ? dragnet_census(profile) : profile.finish();
  }
  return lives;
}

template <class BandOf>
std::vector<Census> expected_censuses(const std::vector<Life>& lives, BandOf band_of) {
  std::vector<Census> censuses(kEras);
  for (const Life& life : lives) {
    for (int era = life.born; era <= kEras && era < life.died; ++era) {
      censuses[era - 1][band_of(life, era)] += static_cast<std::int64_t>(life.bytes);
    }
  }
  return censuses;
}

// Without the empty samples that open and close the file.
std::vector<Census> censuses_in_hp(const std::string& path) {
  std::vector<Census> censuses;
  Census census;
  std::istringstream lines(read_file(path));
  for (std::string line; std::getline(lines, line);) {
    if (const std::size_t tab = line.find('\t'); tab != std::string::npos) {
      if (const auto bytes = std::stoll(line.substr(tab + 1))) census[line.substr(0, tab)] = bytes;
    } else if (!census.empty()) {
      censuses.push_back(std::exchange(census, {}));
    }
  }
  return censuses;
}

TEST(Oracle, EveryCensusOfTheBiographyIsRightToTheByte) {
  for (unsigned seed = 1; seed <= 20; ++seed) {
    Profile profile("-hb");
    const std::vector<Life> lives = live_at_random(profile, seed);
    const auto state = [](const Life& life, int era) { return life.state_at(era); };
    EXPECT_EQ(censuses_in_hp(profile.hp()), expected_censuses(lives, state)) << "seed " << seed;
  }
}

TEST(Oracle, Hp2reportFindsEachSitesPeakOfDrag) {
  Profile profile("-hi");
  const std::vector<Life> lives = live_at_random(profile, 7);
  const auto dragging = [](const Life& life, int era) {
    return life.state_at(era) == "DRAG" ? life.site : "";
  };
  Census peaks;
  for (const Census& census : expected_censuses(lives, dragging)) {
    for (const auto& [site, bytes] : census) peaks[site] = std::max(peaks[site], bytes);
  }

  const nlohmann::json report = report_of(profile.log(), "--only drag");
  EXPECT_EQ(report["samples"], kEras);
  ASSERT_EQ(report["top"].size(), 3U);
  for (const auto& band : report["top"]) {
    const std::string name = band["name"];
    EXPECT_EQ(band["peak_bytes"], peaks[name.substr(0, name.find(' '))]) << name;
    EXPECT_EQ(band["location"], "pool.c:7");
  }
}

TEST(Oracle, GhcToolsReadEveryBreakdown) {
  if (!installed("ghc-events") || !installed("hp2ps")) GTEST_SKIP() << "needs GHC's tools";
  // -he is newer than Debian's ghc-events.
  for (const char* flag : {"-hi", "-hc", "-hm", "-hd", "-hy", "-hT", "-hb", "-hc -hbdrag"}) {
    Profile profile(flag);
    dragnet_mark(profile, "start");
    live_at_random(profile, 3);
    const Outcome events = shell("ghc-events inc " + quote(profile.log()));
    EXPECT_EQ(events.status, 0) << flag << events.err;
    EXPECT_NE(events.out.find("heap prof sample"), std::string::npos) << flag;
    EXPECT_EQ(shell("hp2ps <" + quote(profile.hp())).status, 0) << flag;
  }
}

}  // namespace
}  // namespace dragnet::test
