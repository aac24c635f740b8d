// The ways to look at a heap: a view groups cells into bands, and states select among their bytes.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "profiler/format/biography.hpp"

namespace dragnet::report {

enum class View : std::uint8_t {
  stack,
  cost_centre,
  module,
  type,
  description,
  closure_type,
  site,
  biography,
  retainer,
  era,
  label,  // the file's own bands, when it does not say what they are
};

inline constexpr std::array<std::string_view, 11> kViewNames = {
    "stack", "cost-centre", "module",   "type", "description", "closure-type",
    "site",  "biography",   "retainer", "era",  "label"};

inline std::string_view name_of(View view) { return kViewNames[static_cast<std::size_t>(view)]; }
std::optional<View> view_named(std::string_view name);

enum class State : std::uint8_t { lag, use, drag, void_, inherent };

inline constexpr std::array kStates = {State::lag, State::use, State::drag, State::void_,
                                       State::inherent};
inline constexpr std::array<std::string_view, 5> kStateNames = {"lag", "use", "drag", "void",
                                                                "inherent"};
// The bands of GHC's -hb.
inline constexpr std::array<std::string_view, 5> kStateLabels = {"LAG", "USE", "DRAG", "VOID",
                                                                 "INHERENT_USE"};

constexpr std::size_t index_of(State state) { return static_cast<std::size_t>(state); }
inline std::string_view name_of(State state) { return kStateNames[index_of(state)]; }

using format::Biography;

inline constexpr std::array kStateFields = {&Biography::lag, &Biography::use, &Biography::drag,
                                            &Biography::void_, &Biography::inherent};

inline std::int64_t bytes_in(const Biography& bytes, State state) {
  return bytes.*kStateFields[index_of(state)];
}

class StateSet {
 public:
  static constexpr StateSet all() { return StateSet(0x1F); }
  static constexpr StateSet of(State state) { return StateSet(1U << index_of(state)); }
  // From a comma list such as "drag,void".
  static std::optional<StateSet> parse(std::string_view list);

  [[nodiscard]] constexpr bool has(State state) const { return (bits_ & of(state).bits_) != 0; }
  [[nodiscard]] constexpr bool is_all() const { return bits_ == all().bits_; }
  [[nodiscard]] std::string names() const;
  // Zeroes the other states.
  [[nodiscard]] Biography keep(Biography bytes) const {
    for (const State state : kStates) {
      if (!has(state)) bytes.*kStateFields[index_of(state)] = 0;
    }
    return bytes;
  }

  constexpr StateSet operator|(StateSet other) const { return StateSet(bits_ | other.bits_); }
  constexpr StateSet operator&(StateSet other) const { return StateSet(bits_ & other.bits_); }
  bool operator==(const StateSet&) const = default;

 private:
  constexpr explicit StateSet(unsigned bits) : bits_(bits) {}
  unsigned bits_;
};

}  // namespace dragnet::report
