// Frames that a program puts on the stack, for snapshots and backtraces to show. Forcing a thunk
// makes its own.
#pragma once

#include <array>
#include <bit>
#include <span>
#include <string_view>

#include "dragnet/cost_centre.hpp"

// A return frame, until the end of the block. Its slots are the given variables.
#define DRAGNET_RETURN_FRAME(...)                                           \
  const auto DRAGNET_JOIN(dragnet_frame_, __LINE__) =                       \
      ::dragnet::detail::slot_frame<::dragnet::detail::Kind::return_frame>( \
          DRAGNET_HERE __VA_OPT__(, ) __VA_ARGS__)

// A function frame, until the end of the block: a Fun and the variables that are its arguments.
#define DRAGNET_FUNCTION_FRAME(...)                                                        \
  const auto DRAGNET_JOIN(dragnet_frame_, __LINE__) =                                      \
      ::dragnet::detail::slot_frame<::dragnet::detail::Kind::function_frame>(DRAGNET_HERE, \
                                                                             __VA_ARGS__)

// `body()`, or `handler(exception)` if that throws what the handler takes. Unlike a plain `try`,
// which works too, it leaves a catch frame.
#define DRAGNET_CATCH(...) ::dragnet::detail::catching(DRAGNET_HERE, __VA_ARGS__)

namespace dragnet::detail {

// A small bitmap shares a word with its 6-bit size.
inline constexpr std::size_t kLargestSmallBitmap = 58;

struct FrameLayout {
  std::span<const bool> is_pointer;  // for each word of the slots
  std::string_view letters;          // for each slot, GHC's letter for its kind of argument
};

template <class T>
constexpr char argument_letter() {
  if constexpr (Handle<T>) return 'P';
  if constexpr (std::is_same_v<T, float>) return 'F';
  if constexpr (std::is_same_v<T, double>) return 'D';
  if constexpr (std::is_scalar_v<T> && sizeof(T) <= 8) return 'N';
  if constexpr (!std::is_class_v<T> && !std::is_scalar_v<T> && !std::is_array_v<T>) {
    // SIMD vectors: '4' for V16, '5' for V32 and '6' for V64.
    return static_cast<char>('0' + std::countr_zero(sizeof(T)));
  }
  return '?';
}

template <class Here, Kind Which, class... Ts>
class SlotFrame : public LinkedFrame {
 public:
  DRAGNET_INLINE explicit SlotFrame(const Ts&... slots)
      : LinkedFrame(SiteOf<kInfo>::get().id), slots_{&slots...} {}

 private:
  static constexpr std::size_t kWords = (std::size_t{0} + ... + payload_words(sizeof(Ts)));

  static constexpr std::array<bool, kWords> kIsPointer = [] {
    std::array<bool, kWords> is_pointer{};
    [[maybe_unused]] std::size_t offset = 0;
    ((mark_handles<Ts>(offset, [&](std::size_t word) { is_pointer[word] = true; }),
      offset += 8 * payload_words(sizeof(Ts))),
     ...);
    return is_pointer;
  }();
  static constexpr char kLetters[] = {argument_letter<Ts>()..., '\0'};
  static constexpr FrameLayout kLayout{kIsPointer, kLetters};

  // The slots are read only now, so they cost nothing to change.
  static void copy_slots(const Frame* frame, [[maybe_unused]] Word* out) {
    [[maybe_unused]] const void* const* slot = static_cast<const SlotFrame*>(frame)->slots_.data();
    ((std::memcpy(out, *slot++, sizeof(Ts)), out += payload_words(sizeof(Ts))), ...);
  }

  static constexpr Info kInfo{.where = &where_is<Here>,
                              .type = nullptr,
                              .kind = Which,
                              .code = code_of<&SlotFrame::copy_slots>,
                              .frame_layout = &kLayout};

  std::array<const void*, sizeof...(Ts)> slots_;
};

template <Kind Which, class Here, class... Ts>
DRAGNET_INLINE auto slot_frame(Here, Ts&... slots) {
  return SlotFrame<Here, Which, std::remove_const_t<Ts>...>(slots...);
}

template <class Result, class Exception>
std::type_identity<Exception> exception_of(Result (*)(Exception));
template <class Result, class Lambda, class Exception>
std::type_identity<Exception> exception_of(Result (Lambda::*)(Exception) const);
template <class Result, class Exception>
std::type_identity<Exception> exception_of(const Fun<Result(Exception)>&);
template <class Lambda>
requires(!Handle<Lambda>) auto exception_of(const Lambda&)
    -> decltype(exception_of(&Lambda::operator()));

template <class Here, class Body, class Handler>
auto catching(Here here, Body body, Handler handler) -> decltype(body()) {
  using Exception = std::remove_reference_t<typename decltype(exception_of(handler))::type>;
  try {
    if constexpr (Handle<Handler>) {
      const auto frame = slot_frame<Kind::catch_frame>(here, handler);
      return body();
    } else {
      const auto frame = slot_frame<Kind::catch_frame>(here);
      return body();
    }
  } catch (Exception& exception) {
    return handler(exception);
  }
}

}  // namespace dragnet::detail
