#include "tests/native/run.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

namespace dragnet::test {

Band Summary::band(std::string_view name) const {
  for (const Band& band : bands) {
    if (band.name.find(name) != std::string::npos) return band;
  }
  ADD_FAILURE() << "no band is named " << name << "; the largest is "
                << (bands.empty() ? "none" : bands[0].name);
  return {};
}

bool Summary::has(std::string_view name) const {
  return std::ranges::any_of(
      bands, [&](const Band& band) { return band.name.find(name) != std::string::npos; });
}

std::string NativeTest::program(std::string_view name) {
  return quote(DRAGNET_PROGRAMS_DIR "/" + std::string(name));
}

Outcome NativeTest::run(const std::string& command) const { return shell(command, folder_.path()); }

Outcome NativeTest::profile(const std::string& command, const std::string& options) const {
  return run("exec dragnet -o run.eventlog " + options + " -- " + command);
}

Summary NativeTest::summary(const std::string& arguments) const {
  const Outcome report = run("hp2report --json --bands 0 " + arguments);
  EXPECT_EQ(report.status, 0) << report.err;
  if (report.status != 0) return {};
  const auto json = nlohmann::json::parse(report.out);
  Summary summary{{},
                  json.value("peak_bytes", 0.0),
                  json.value("samples", 0),
                  json.at("truncated"),
                  json.contains("biography")};
  for (const auto& band : json.value("top", nlohmann::json::array())) {
    const auto share = [&](const char* state) {
      return band.value(state, 0.0) / band.at("byte_seconds").get<double>();
    };
    const auto& location = band.at("location");
    summary.bands.push_back({band.at("name"), location.is_null() ? "" : location.get<std::string>(),
                             band.at("peak_bytes"), band.at("bytes_at_peak"),
                             band.at("error_at_peak"), band.at("allocated_bytes"), share("lag"),
                             share("use"), share("drag"), share("void")});
  }
  return summary;
}

Outcome NativeTest::expect_unchanged(const std::string& command, const std::string& options) const {
  const Outcome plain = run("exec " + command);
  Outcome profiled = profile(command, "-q " + options);
  EXPECT_EQ(profiled.status, plain.status);
  EXPECT_EQ(profiled.out, plain.out);
  EXPECT_EQ(profiled.err, plain.err);
  return profiled;
}

void NativeTest::expect_ghc_accepts(const std::string& log) const {
  if (!installed("ghc-events")) return;
  const Outcome read = run("ghc-events inc " + log + " > /dev/null");
  EXPECT_EQ(read.status, 0) << read.err;
}

}  // namespace dragnet::test
