#include "hp2report/native/save_names.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <algorithm>
#include <cstring>
#include <unordered_set>

#include "hp2report/base/refusal.hpp"
#include "hp2report/native/call_tree.hpp"
#include "hp2report/read/payload.hpp"
#include "posix/descriptor.hpp"
#include "profiler/output/event_buffer.hpp"
#include "profiler/output/text.hpp"

namespace dragnet::report::native {
namespace {

using profiler::Terminated;

constexpr std::string_view kEndMarker = "\xFF\xFF";

std::string read_at(const Descriptor& file, off_t offset, std::size_t size) {
  std::string bytes(size, '\0');
  bytes.resize(std::max<ssize_t>(0, pread(file.get(), bytes.data(), size, offset)));
  return bytes;
}

// Every event of a native log lies in a block. A killed program can leave half of one.
off_t end_of_last_block(const Descriptor& file, off_t size) {
  constexpr std::string_view kEndOfHeader = "hetehdredatb";
  constexpr std::size_t kMarkerSize = 24;
  const std::string header = read_at(file, 0, 1 << 16);
  const std::size_t found = header.find(kEndOfHeader);
  if (!header.starts_with("hdrb") || found == header.npos) throw Refusal("it is packed");
  for (auto end = static_cast<off_t>(found + kEndOfHeader.size());;) {
    const std::string bytes = read_at(file, end, kMarkerSize);
    if (bytes.size() < kMarkerSize) return end;
    Payload marker(bytes);
    const format::Event id{marker.u16()};
    marker.u64();
    const std::uint32_t length = marker.u32();
    if (id != format::Event::block_marker || length < kMarkerSize) throw Refusal("it is damaged");
    if (end + length > size) return end;
    end += length;
  }
}

void put_name(profiler::EventBuffer& events, profiler::Time time, std::uint32_t id,
              const FrameName& name) {
  constexpr std::size_t kLongest = 2048;
  std::string calls;
  std::uint8_t count = 0;
  // Of too many, the innermost go: they are plumbing.
  for (auto call = name.calls.rbegin(); call != name.calls.rend(); ++call, ++count) {
    if (count == UINT8_MAX || calls.size() > format::kMaxPayload - 3 * kLongest) break;
    std::string fields;
    profiler::append_fields(fields, Terminated{profiler::log_text(call->function, kLongest)},
                            Terminated{profiler::log_text(call->file, kLongest)}, call->line,
                            call->declared_line);
    calls.insert(0, fields);
  }
  events.put(format::native::kFrameName, time, id, name.detail, name.function_start, count, calls);
}

std::string name_events(const Profile& profile, const NativeLog& log) {
  const auto time = duration_cast<profiler::Time>(std::chrono::duration<double>(profile.end_time));
  std::unordered_set<std::uint64_t> sites;
  for (const Site& site : profile.sites) sites.insert(site.address);
  profiler::EventBuffer events;
  for (const auto& [id, frame] : log.frames) {
    if (!frame.is_newly_named) continue;
    put_name(events, time, id, frame.name);

    const std::vector<Step> steps = steps_of(frame, log, {});
    const Step& step = *std::find_if(steps.begin(), steps.end() - 1,
                                     [](const Step& inner) { return !inner.is_plumbing; });
    const std::string label = profiler::log_text(step.function);
    const std::string module = profiler::log_text(step.module->name);
    const std::string location = profiler::log_text(step.location);
    events.put(format::Event::cost_centre, time, id, Terminated{label}, Terminated{module},
               Terminated{location}, std::uint8_t{0});
    const std::uint64_t address =
        format::native::site_address({id, frame.module, static_cast<std::int64_t>(frame.address)});
    if (!sites.contains(address)) continue;
    events.put(format::Event::ipe, time, address, Terminated{label}, Terminated{"0"},
               Terminated{""}, Terminated{label}, Terminated{module}, Terminated{location});
  }
  return std::string(events.block());
}

}  // namespace

bool is_being_written(const std::string& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  return file.is_open() && flock(file.get(), LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
}

void save_names(const Profile& profile, const NativeLog& log) try {
  std::string bytes = name_events(profile, log);
  if (bytes.empty()) return;
  const Descriptor file(open(profile.path.c_str(), O_RDWR | O_CLOEXEC | O_NONBLOCK));
  struct stat status {};
  if (!file.is_open() || fstat(file.get(), &status) != 0) throw Refusal("{}", std::strerror(errno));
  if (flock(file.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    throw Refusal("its program is still running");
  }

  // A log that was cut short stays without an end marker, so that it is never taken for whole.
  const off_t end = end_of_last_block(file, status.st_size);
  const std::string tail = read_at(file, end, status.st_size - end);
  if (tail == kEndMarker) bytes += kEndMarker;
  const auto replace_tail = [&](std::string_view with) {
    return lseek(file.get(), end, SEEK_SET) == end && file.write_all(with) &&
           ftruncate(file.get(), end + static_cast<off_t>(with.size())) == 0;
  };
  if (!replace_tail(bytes)) {
    const int error = errno;
    replace_tail(tail);
    throw Refusal("{}", std::strerror(error));
  }
} catch (const Refusal& reason) {
  throw Refusal("cannot add names to {}: {}", profile.path, reason.what());
}

}  // namespace dragnet::report::native
