#include <algorithm>
#include <atomic>

#include "heap.hpp"

namespace dragnet::test {
namespace {

using enum ClosureType;
using testing::ElementsAre;
using testing::HasSubstr;
using Snapshots = Heap;
using Frames = std::vector<StackFrame>;

std::vector<ClosureType> types_of(const Frames& frames) {
  std::vector<ClosureType> types;
  for (const StackFrame& frame : frames) types.push_back(frame.type);
  return types;
}

long decode_into(Frames* frames) {
  *frames = clone_stack().decode();
  return 0;
}

Frames* caf_frames = nullptr;

TEST(Snapshot, TellsTheKindsOfUpdateFrameApart) {
  Frames frames;
  caf_frames = &frames;
  const Lazy<long> held = LAZY([] { return *CAF(decode_into(caf_frames)); });
  LAZY(
      [](const Lazy<long>* inner) {
        const Lazy<long> shared = share(LAZY([](const Lazy<long>* last) { return **last; }, inner));
        return *shared;
      },
      &held)
      .take();

  ASSERT_THAT(types_of(frames),
              ElementsAre(update_frame, update_frame, update_frame, update_frame, stop_frame));
  EXPECT_EQ(frames[0].update_kind, UpdateKind::black_hole);
  EXPECT_EQ(frames[1].update_kind, UpdateKind::normal);
  EXPECT_EQ(frames[2].update_kind, UpdateKind::marked);
  EXPECT_EQ(frames[3].update_kind, UpdateKind::elided);
  EXPECT_EQ(*closure_cast<long>(frames[1].closure), 0);
  EXPECT_FALSE(frames[3].closure);
  EXPECT_EQ(frames[1].provenance.module, "snapshot_test");
}

TEST_F(Snapshots, KeepWhatTheirSlotsPointedTo) {
  std::optional<StackSnapshot> snapshot;
  {
    long before = 1;
    const Ref<long> pointer = NEW(42L);
    const char after = 7;
    RETURN_FRAME(before, pointer, after);
    before = 5;
    snapshot = clone_stack();
  }
  EXPECT_EQ(live(), 16);
  const StackFrame frame = snapshot->decode()[0];
  EXPECT_EQ(frame.type, ret_small);
  EXPECT_THAT(frame.bitmap, ElementsAre(0x143));  // GHC's own example
  EXPECT_EQ(frame.slots[0].word, 5);
  EXPECT_EQ(*closure_cast<long>(frame.slots[1].closure), 42);
  EXPECT_EQ(frame.slots[2].word, 7);
}

// A pointer, then plain words, then a pointer.
template <std::size_t Slots>
StackFrame frame_of_size() {
  const Ref<long> pointer = NEW(1L);
  std::array<long, Slots - 2> words{};
  words.back() = 9;
  RETURN_FRAME(pointer, words, pointer);
  return clone_stack().decode()[0];
}

TEST_F(Snapshots, ChangeBitmapAfter58Slots) {
  const StackFrame small = frame_of_size<58>();
  EXPECT_EQ(small.type, ret_small);
  EXPECT_THAT(small.bitmap, ElementsAre(((1ULL << 57) - 2) << 6 | 58));

  const StackFrame large = frame_of_size<59>();
  EXPECT_EQ(large.type, ret_big);
  EXPECT_THAT(large.bitmap, ElementsAre(59, (1ULL << 58) - 2));
  EXPECT_EQ(large.slots[57].word, 9);
  EXPECT_TRUE(large.slots[58].is_pointer);

  EXPECT_THAT(frame_of_size<66>().bitmap, ElementsAre(66, ~1ULL, 1));
}

template <class... Arguments>
unsigned pattern_of(Arguments... arguments) {
  const auto function = FUN([] { return 1; });
  FUNCTION_FRAME(function, arguments...);
  const StackFrame frame = clone_stack().decode()[0];
  EXPECT_EQ(frame.type, ret_fun);
  EXPECT_EQ(where_from(frame.closure)->label, "pattern_of");
  return frame.argument_pattern;
}

TEST_F(Snapshots, GiveGhcsArgumentPatterns) {
  using Vector16 = float __attribute__((vector_size(16)));
  const Ref<long> p = NEW(1L);
  EXPECT_EQ(pattern_of(), 3);
  EXPECT_EQ(pattern_of(1L), 4);
  EXPECT_EQ(pattern_of(p), 5);
  EXPECT_EQ(pattern_of(1.0F), 6);
  EXPECT_EQ(pattern_of(1.0), 7);
  EXPECT_EQ(pattern_of(Vector16{}), 9);
  EXPECT_EQ(pattern_of(1, p), 13);
  EXPECT_EQ(pattern_of(p, 1, p), 21);
  EXPECT_EQ(pattern_of(p, p, p, p, p, p, p, p), 28);
  EXPECT_EQ(pattern_of(p, 1.0), 0);
  EXPECT_EQ(pattern_of(std::array<long, 58>{}), 0);
  EXPECT_EQ(pattern_of(p, std::array<long, 58>{}), 1);
}

TEST_F(Snapshots, ShowCatchFramesWithTheirHandler) {
  Frames frames;
  const auto handler = FUN([](const std::exception&) { return 7L; });
  const long result = CATCH(
      [&]() -> long {
        return CATCH(
            [&]() -> long { throw std::runtime_error(std::to_string(decode_into(&frames))); },
            [](int) { return 1L; });
      },
      handler);
  EXPECT_EQ(result, 7);
  ASSERT_THAT(types_of(frames), ElementsAre(catch_frame, catch_frame, stop_frame));
  EXPECT_FALSE(frames[0].closure);
  EXPECT_EQ(where_from(frames[1].closure), where_from(handler));
}

TEST_F(Snapshots, CrossChunksAndFoldRepeats) {
  constexpr long kLength = 3000;
  std::optional<StackSnapshot> snapshot;
  const auto clone = [](std::optional<StackSnapshot>* into) {
    *into = clone_stack();
    return 0L;
  };
  chain_of(kLength, LAZY(decltype(clone){}, &snapshot)).take();

  const std::vector<ClosureType> types = types_of(snapshot->decode());
  EXPECT_EQ(std::ranges::count(types, update_frame), kLength + 1);
  EXPECT_GE(std::ranges::count(types, underflow_frame), 1);
  EXPECT_EQ(types.back(), stop_frame);
  const std::string backtrace = snapshot->backtrace();
  EXPECT_THAT(backtrace, HasSubstr("thunk in heap.chain_of (tests/runtime/language/heap.hpp:"));
  EXPECT_THAT(backtrace, testing::EndsWith(",000 times"));
  EXPECT_EQ(std::ranges::count(backtrace, '\n'), 2);
}

long wait_with_frame(Lazy<long> future, std::atomic<std::uint32_t>* context, bool busy) {
  const Ref<long> kept = NEW(99L);
  RETURN_FRAME(kept);
  *context = current_context();
  while (busy && *context != 0) list::length(list::range(1L, 10));
  return future.take();
}

TEST_F(Snapshots, CloneAnotherContextWhetherItRunsOrWaits) {
  for (const bool busy : {false, true}) {
    auto [promise, future] = FUTURE(long);
    std::atomic<std::uint32_t> context = 0;
    const Lazy<long> result = spawn(LAZY(wait_with_frame, future, &context, busy));
    for (const Blocking blocking; context == 0;) usleep(100);

    const Frames frames = clone_stack(context)->decode();
    const auto frame = std::ranges::find(frames, ret_small, &StackFrame::type);
    ASSERT_NE(frame, frames.end());
    EXPECT_EQ(*closure_cast<long>(frame->slots[0].closure), 99);
    context = 0;
    promise.fulfil(NEW(1L));
    EXPECT_EQ(*result, 1);
  }
  EXPECT_FALSE(clone_stack(1 << 30));
}

}  // namespace
}  // namespace dragnet::test
