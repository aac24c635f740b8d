#include "hp2report/cli/load.hpp"

#include "hp2report/base/refusal.hpp"
#include "hp2report/cli/console.hpp"
#include "hp2report/native/native.hpp"
#include "hp2report/read/read_profile.hpp"

namespace dragnet::report {

Profile load_profile(const std::string& path, const Options& options) {
  return about_file(path, [&] {
    ProgressLine progress(path);
    Profile profile = read_profile(path, [&progress](std::uint64_t done, std::uint64_t total) {
      progress.update(done, total);
    });
    native::prepare(profile, options.native);
    return profile;
  });
}

Report report_on(const Profile& profile, const Options& options) {
  return about_file(profile.path, [&] {
    Report report = make_report(profile, options.selection);
    native::add_findings(report);
    return report;
  });
}

void warn_about(const Profile& profile) {
  if (profile.truncated()) warn(profile.path, "read in part, stopped at " + profile.damage);
  for (const std::string& warning : profile.warnings) warn(profile.path, warning);
}

}  // namespace dragnet::report
