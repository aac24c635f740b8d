// Two runs side by side. Bands are matched by name and location, never by address or id.
#pragma once

#include <cmath>
#include <string>
#include <vector>

#include "hp2report/analysis/report.hpp"

namespace dragnet::report {

template <class Value>
struct Compared {
  Value before{};
  Value after{};

  [[nodiscard]] Value change() const { return after - before; }
};

struct BandChange {
  std::string name;
  std::string location;
  Compared<Index> band{kNone, kNone};  // in each report's heap view; kNone where it is absent
  Compared<std::int64_t> peak_bytes{};
  Compared<double> byte_seconds{};
  Compared<double> waste{};  // byte-seconds
  Compared<bool> leaks{};
  double noise = 0;  // the largest change of the peak that sampling alone explains

  [[nodiscard]] bool is_noise() const {
    return noise > 0 && std::abs(static_cast<double>(peak_bytes.change())) <= noise;
  }
};

struct CostChange {
  std::string name;
  std::string location;
  Compared<double> seconds{};
  Compared<double> allocated{};
};

struct Diff {
  Report before;
  Report after;
  std::vector<BandChange> bands{};  // of two heap profiles: all, by the change in their peak
  std::vector<CostChange> costs{};  // of two time profiles: all, by the change in their time
  std::vector<Finding> findings{};  // their `bands` index the list above
};

// Refuses two profiles that have no view in common.
Diff make_diff(const Profile& before, const Profile& after, Selection selection);

}  // namespace dragnet::report
