#include "runtime/native/launcher/logs.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <cstring>
#include <optional>

#include "hp2report/base/refusal.hpp"
#include "hp2report/base/text.hpp"
#include "hp2report/native/save_names.hpp"
#include "hp2report/native/symboliser.hpp"
#include "hp2report/read/read_profile.hpp"
#include "posix/descriptor.hpp"
#include "runtime/native/environment.hpp"

namespace dragnet::launcher {
namespace {

namespace fs = std::filesystem;
using report::Refusal;

void add_names(const report::Profile& profile) {
  report::native::NativeLog log = report::native::read_native_log(profile);
  report::native::name_frames(log, {});
  try {
    report::native::save_names(profile, log);
  } catch (const Refusal& refusal) {
    const std::string message = "dragnet: " + report::printable(refusal.what()) + '\n';
    std::fputs(message.c_str(), stderr);
  }
}

std::optional<Log> finish_log(const std::string& path) try {
  Log log{.path = path, .program = {}, .is_growing = report::native::is_being_written(path)};
  const report::Profile profile = report::read_profile(path);
  const std::string_view first_word =
      std::string_view(profile.job).substr(0, profile.job.find(' '));
  log.program = fs::path(first_word).filename();
  log.is_whole = profile.finished;
  for (const report::Census& census : profile.censuses) {
    log.peak = std::max(log.peak, census.live);
    log.allocated = census.allocated;
  }
  if (log.allocated < native::kWorthALog && path.find(".before-exec.") != path.npos) {
    std::remove(path.c_str());
    return std::nullopt;
  }
  if (!log.is_growing) add_names(profile);
  return log;
} catch (const Refusal&) {
  return std::nullopt;
}

}  // namespace

RunLogs::RunLogs(fs::path output) : output_(std::move(output)), earlier_logs_(other_logs()) {
  // Opening a pipe would end its reader's input.
  if (std::error_code ignored; fs::is_fifo(output_, ignored)) return;
  if (report::native::is_being_written(output_) && fs::is_regular_file(output_)) {
    throw Refusal("a running program is writing {}; choose another log with -o", output_.string());
  }
  const Descriptor file(open(output_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
  if (!file.is_open()) {
    throw Refusal("cannot write {}: {}; choose another log with -o", output_.string(),
                  std::strerror(errno));
  }
}

std::set<std::string> RunLogs::other_logs() const {
  const std::string prefix =
      (output_.extension() == ".eventlog" ? output_.stem() : output_.filename()).string() + '.';
  std::set<std::string> paths;
  std::error_code unreadable;
  for (const auto& entry : fs::directory_iterator(output_.parent_path() / ".", unreadable)) {
    const std::string name = entry.path().filename();
    if (name.starts_with(prefix) &&
        fnmatch("*.[0-9]*.eventlog", name.c_str() + prefix.size(), 0) == 0) {
      paths.insert(output_.parent_path() / name);
    }
  }
  return paths;
}

std::vector<Log> RunLogs::finish() const {
  std::vector<Log> logs;
  std::error_code ignored;
  if (!fs::is_regular_file(output_, ignored)) return logs;
  if (fs::is_empty(output_, ignored) && !fs::is_symlink(output_, ignored)) {
    fs::remove(output_, ignored);
  } else if (const std::optional<Log> log = finish_log(output_)) {
    logs.push_back(*log);
    logs.back().is_main = true;
  }
  for (const std::string& path : other_logs()) {
    if (earlier_logs_.contains(path)) continue;
    if (const std::optional<Log> log = finish_log(path)) logs.push_back(*log);
  }
  std::ranges::stable_sort(logs, std::greater(), &Log::peak);
  return logs;
}

}  // namespace dragnet::launcher
