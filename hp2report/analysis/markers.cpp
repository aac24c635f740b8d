#include "hp2report/analysis/markers.hpp"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <map>

namespace dragnet::report {
namespace {

constexpr std::size_t kLongestMarker = 200;

double time_of(const RawEvent& event) { return static_cast<double>(event.nanoseconds) / 1e9; }

bool is_marker(const RawEvent& event) {
  return static_cast<format::Event>(event.id) == format::Event::user_marker;
}

std::string_view text_of(const RawEvent& event) {
  return event.payload.substr(0, std::min(kLongestMarker, event.payload.find('\0')));
}

// eventlog2html's rules: `include` wins, and with both lists a marker that is in neither stays.
bool is_wanted(const RawEvent& event, const MarkerFilter& filter) {
  const auto occurs = [&event](const std::string& part) {
    return event.payload.find(part) != std::string_view::npos;
  };
  if (!filter.markers || !(is_marker(event) || filter.messages)) return false;
  if (std::ranges::any_of(filter.include, occurs)) return true;
  return filter.exclude.empty() ? filter.include.empty()
                                : std::ranges::none_of(filter.exclude, occurs);
}

// The name in "GHC:started: CoreTidy" or "START parse", if the text opens with one of `verbs`.
std::string_view named_after(std::string_view text, std::initializer_list<std::string_view> verbs) {
  if (text.starts_with("GHC:")) text.remove_prefix(4);
  const std::size_t length = text.find_first_of(" :");
  if (length > std::string_view("finished").size()) return {};
  const std::string verb = absl::AsciiStrToLower({text.data(), length});
  if (std::ranges::count(verbs, verb) == 0) return {};
  return text.substr(std::min(text.size(), text.find_first_not_of(" :", length)));
}

}  // namespace

std::vector<Marker> select_markers(const Profile& profile, const Selection& selection) {
  const auto selected = [&](const RawEvent& event) {
    return selection.covers(time_of(event)) && is_wanted(event, selection.markers);
  };
  std::uint64_t count = 0;
  profile.messages.for_each([&](const RawEvent& event) { count += selected(event) ? 1 : 0; });
  std::vector<Marker> markers;
  if (count == 0) return markers;
  const std::uint64_t stride = (count + kMaxMarkers - 1) / kMaxMarkers;
  std::uint64_t seen = 0;
  profile.messages.for_each([&](const RawEvent& event) {
    if (selected(event) && seen++ % stride == 0)
      markers.push_back({time_of(event), std::string(text_of(event))});
  });
  std::ranges::stable_sort(markers, {}, &Marker::time);
  return markers;
}

// The innermost span that was started and not finished; else the last marker; else the last
// message.
Phase phase_at(const Profile& profile, double time) {
  constexpr std::size_t kMostSpans = 100'000;
  struct Span {
    double started = -1;
    double finished = -1;
  };
  std::map<std::string, Span, std::less<>> spans;
  Marker marker{-1, ""};
  Marker message{-1, ""};
  profile.messages.for_each([&](const RawEvent& event) {
    const double at = time_of(event);
    if (at > time || static_cast<format::Event>(event.id) == format::Event::log_message) return;
    const std::string_view text = text_of(event);
    const std::string_view started = named_after(text, {"start", "started", "begin"});
    const std::string_view finished = named_after(text, {"stop", "finished", "finish", "end"});
    if (!started.empty() || !finished.empty()) {
      if (spans.size() >= kMostSpans) {
        std::erase_if(spans, [](const auto& span) { return span.second.finished >= 0; });
        if (spans.size() >= kMostSpans / 2) spans.clear();  // they are not spans at all
      }
      Span& span = spans[std::string(started.empty() ? finished : started)];
      double& edge = started.empty() ? span.finished : span.started;
      edge = std::max(edge, at);
      if (!started.empty()) return;
    }
    Marker& latest = is_marker(event) ? marker : message;
    if (at < latest.time) return;
    latest.time = at;
    latest.text = text;
  });
  Phase phase{marker.time >= 0 ? marker.text : message.text, false};
  double innermost = -1;
  for (const auto& [name, span] : spans) {
    if (span.started <= std::max(span.finished, innermost)) continue;
    innermost = span.started;
    phase = {name, true};
  }
  return phase;
}

}  // namespace dragnet::report
