#include "hp2report/model/event_spool.hpp"

#include <algorithm>
#include <cstring>

namespace dragnet::report {
namespace {

struct SpooledHeader {
  std::uint64_t nanoseconds;
  std::uint16_t id;
  std::uint16_t capability;
  std::uint32_t size;
};

}  // namespace

void EventSpool::add(const RawEvent& event) {
  const SpooledHeader header{event.nanoseconds, event.id, event.capability,
                             static_cast<std::uint32_t>(event.payload.size())};
  tape_.append({reinterpret_cast<const char*>(&header), sizeof header});
  tape_.append(event.payload);
  ++count_;
}

void EventSpool::for_each(const std::function<void(const RawEvent&)>& visit) const {
  constexpr std::uint64_t kWindow = 1 << 18;  // longer than any event
  std::string scratch;
  for (std::uint64_t offset = 0; offset < tape_.size();) {
    std::string_view window = tape_.read(offset, std::min(kWindow, tape_.size() - offset), scratch);
    for (SpooledHeader header{}; window.size() >= sizeof header;) {
      std::memcpy(&header, window.data(), sizeof header);
      const std::size_t whole = sizeof header + header.size;
      if (whole > window.size()) break;
      visit({header.id, header.capability, header.nanoseconds,
             window.substr(sizeof header, header.size)});
      window.remove_prefix(whole);
      offset += whole;
    }
  }
}

}  // namespace dragnet::report
