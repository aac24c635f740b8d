// A gate for CI: limits on one profile, or on its growth over a baseline.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "hp2report/analysis/selection.hpp"
#include "hp2report/model/profile.hpp"

namespace dragnet::report {

// Shares are fractions: 0.25 for 25%.
struct CheckLimits {
  std::optional<double> max_peak;
  std::optional<double> max_waste;
  bool no_leaks = false;
  std::optional<double> max_growth;
  std::optional<double> max_band_growth;
  // Less growth than this never fails. Unless given, 64 KiB, or 1% of a smaller peak.
  std::optional<double> min_bytes;
};

struct Culprit {
  std::string name;
  std::string location;
  double value = 0;  // in the unit of `Verdict::culprit_unit`
  std::string text;
};

struct Verdict {
  std::string check;  // the option's name
  bool passed = true;
  double value = 0;
  double limit = 0;
  std::string text;
  std::string culprit_unit{};
  std::vector<Culprit> culprits{};  // what broke it, worst first
};

// Refuses any check that a profile cannot support, so that it never passes.
std::vector<Verdict> run_checks(const Profile& profile, const Profile* baseline,
                                const Selection& selection, const CheckLimits& limits);

bool all_passed(const std::vector<Verdict>& verdicts);

}  // namespace dragnet::report
