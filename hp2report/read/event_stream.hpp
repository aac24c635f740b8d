// The eventlog's framing: its header, and events cut to their declared sizes.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "hp2report/model/event_spool.hpp"
#include "hp2report/read/input.hpp"
#include "hp2report/read/payload.hpp"
#include "profiler/format/events.hpp"

namespace dragnet::report {

class EventStream {
 public:
  // Reads the header, and refuses a broken one.
  explicit EventStream(Input& input);

  [[nodiscard]] bool is_variable(std::uint16_t id) const {
    return size_of(id) == format::kVariableSize;
  }
  [[nodiscard]] bool is_declared(std::uint16_t id) const { return size_of(id) != kUndeclared; }
  [[nodiscard]] const std::string& description(std::uint16_t id) const {
    return descriptions_.at(id);
  }

  // Visits every event but block markers, up to the end marker. Returns where and why it stopped
  // before that, or nothing. `visit` may throw Damage.
  template <class Visit>
  std::string for_each(Visit visit) {
    try {
      for (std::size_t needed = 2; needed > 0; needed = visit_window(visit)) {
        if (!input_.fill(needed)) throw Damage(why_it_ends());
      }
    } catch (const Damage& damage) {
      return located(damage.what());
    }
    input_.consume(2);
    // Reading on lets a decompressor reach its checksum.
    return !input_.fill(1) && !input_.trouble().empty() ? located(input_.trouble()) : std::string();
  }

 private:
  static constexpr std::int32_t kUndeclared = -1;

  [[nodiscard]] std::int32_t size_of(std::uint16_t id) const {
    return id < sizes_.size() ? sizes_[id] : kUndeclared;
  }

  // Returns how many bytes the next event needs, or 0 at the end marker.
  template <class Visit>
  std::size_t visit_window(Visit& visit) {
    for (std::string_view rest = input_.window();;) {
      if (rest.size() < 2) return 2;
      RawEvent event{.id = load_big_endian<std::uint16_t>(rest.data()), .payload = {}};
      const std::int32_t declared = size_of(event.id);
      if (declared == kUndeclared) [[unlikely]] {
        if (event.id == format::kEndOfData) return 0;
        fail_on_undeclared(event.id);
      }
      const std::size_t header = declared == format::kVariableSize ? 12 : 10;
      if (rest.size() < header) return header;
      std::size_t size = header == 12 ? load_big_endian<std::uint16_t>(&rest[10]) : declared;
      if (rest.size() < header + size) return header + size;
      event.nanoseconds = load_big_endian<std::uint64_t>(&rest[2]);
      event.payload = {rest.data() + header, size};
      if (event.id == static_cast<std::uint16_t>(format::Event::ipe) && header == 12) {
        size = true_ipe_size(event.payload);
        event.payload = event.payload.substr(0, size);
      }
      if (event.id == static_cast<std::uint16_t>(format::Event::block_marker)) [[unlikely]] {
        begin_block(event.payload);
      } else {
        if (input_.offset() < block_end_) event.capability = capability_;
        visit(event);
      }
      input_.consume(header + size);
      rest.remove_prefix(header + size);
    }
  }

  static std::size_t true_ipe_size(std::string_view payload);
  void begin_block(std::string_view marker);
  void declare_event_type();
  [[noreturn]] static void fail_on_undeclared(std::uint16_t id);
  [[nodiscard]] std::string why_it_ends() const;
  [[nodiscard]] std::string located(std::string_view cause) const;

  Input& input_;
  std::vector<std::int32_t> sizes_;
  std::map<std::uint16_t, std::string> descriptions_;
  std::uint64_t block_end_ = 0;
  std::uint16_t capability_ = format::kNoCapability;
};

}  // namespace dragnet::report
