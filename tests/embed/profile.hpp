#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "dragnet/dragnet.h"
#include "tests/support/scratch.hpp"

namespace dragnet::test {

// hp2report's JSON for a log, with all its bands.
nlohmann::json report_of(const std::string& log, const std::string& options = "");

// A profiler in this process that takes only the censuses asked for.
class Profile {
 public:
  explicit Profile(const std::string& flags, unsigned options = DRAGNET_REPORTS_USE);
  ~Profile() { finish(); }
  Profile(const Profile&) = delete;
  Profile& operator=(const Profile&) = delete;

  operator dragnet_profiler*() const { return profiler_; }
  dragnet_site site(const char* label, unsigned options = 0);
  void finish();

  [[nodiscard]] std::string log() const { return folder_ / "run.eventlog"; }
  [[nodiscard]] std::string hp() const { return folder_ / "run.hp"; }

 private:
  Scratch folder_;
  dragnet_profiler* profiler_ = nullptr;
};

}  // namespace dragnet::test
