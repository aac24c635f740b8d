#include "dragnet/snapshot.hpp"

#include <algorithm>

#include "dragnet/frames.hpp"
#include "runtime/eval/backtrace.hpp"
#include "runtime/eval/thunks.hpp"
#include "runtime/profile/sites.hpp"
#include "runtime/threads/context.hpp"
#include "runtime/threads/world.hpp"

namespace dragnet {

using namespace runtime;  // NOLINT

namespace {

const FrameLayout* layout_of(const InfoEntry& entry) {
  return static_cast<const FrameLayout*>(entry.site->info.frame_layout);
}

UpdateKind update_kind_of(const Closure* updatee) {
  if (thunk_kind_of(updatee) == ThunkKind::caf) return UpdateKind::black_hole;
  return peek(updatee->count) < 0 ? UpdateKind::marked : UpdateKind::normal;
}

std::vector<std::uint64_t> bitmap_of(const std::vector<StackSlot>& slots) {
  const bool small = slots.size() <= kLargestSmallBitmap;
  const std::size_t first_bit = small ? 6 : 64;
  std::vector<std::uint64_t> bitmap((first_bit + slots.size() + 63) / 64);
  bitmap[0] = slots.size();
  for (std::size_t i = 0; i < slots.size(); ++i) {
    bitmap[(first_bit + i) / 64] |= std::uint64_t{!slots[i].is_pointer} << (first_bit + i) % 64;
  }
  return bitmap;
}

unsigned pattern_of(std::string_view letters, std::size_t words) {
  // From 3. L is a 64-bit word on a 32-bit machine; 4, 5 and 6 stand for V16, V32 and V64.
  constexpr std::string_view kPatterns[] = {
      "",    "N",   "P",   "F",    "D",     "L",      "4",       "5",       "6",
      "NN",  "NP",  "PN",  "PP",   "NNN",   "NNP",    "NPN",     "NPP",     "PNN",
      "PNP", "PPN", "PPP", "PPPP", "PPPPP", "PPPPPP", "PPPPPPP", "PPPPPPPP"};
  const auto* const pattern = std::ranges::find(kPatterns, letters);
  if (pattern != std::end(kPatterns)) return 3 + static_cast<unsigned>(pattern - kPatterns);
  return words <= kLargestSmallBitmap ? 0 : 1;
}

}  // namespace

StackSnapshot::StackSnapshot(const Frame* top) {
  std::vector<Word> slots;
  for (const Frame* frame = top; frame != nullptr; frame = frame->previous) {
    const InfoEntry& entry = info_entries[frame->info];
    frames_.push_back({frame->info, UpdateKind::elided});
    if (const Closure* const updatee = updatee_of(frame)) {
      frames_.back().update_kind = update_kind_of(updatee);
      closures_.push_back(Raw::copy<AnyClosure>(word_of(updatee) | kLazyTag));
    } else if (const FrameLayout* layout = layout_of(entry)) {
      slots.assign(layout->is_pointer.size(), 0);
      reinterpret_cast<void (*)(const Frame*, Word*)>(entry.code)(frame, slots.data());
      for (std::size_t i = 0; i < slots.size(); ++i) {
        layout->is_pointer[i] ? closures_.push_back(Raw::copy<AnyClosure>(slots[i]))
                              : words_.push_back(slots[i]);
      }
    }
  }
}

std::vector<StackFrame> StackSnapshot::decode() const {
  std::vector<StackFrame> decoded;
  auto word = words_.begin();
  auto closure = closures_.begin();
  for (const Header& header : frames_) {
    const InfoEntry& entry = info_entries[header.info];
    StackFrame& frame = decoded.emplace_back();
    frame.provenance = *lookup_ipe(entry.site->id);
    frame.type = static_cast<ClosureType>(frame.provenance.closure_type);

    if (entry.kind == Kind::thunk || entry.kind == Kind::blackhole) {
      frame.type = ClosureType::update_frame;
      frame.update_kind = header.update_kind;
      if (entry.kind == Kind::blackhole) frame.closure = *closure++;
    }
    const FrameLayout* const layout = layout_of(entry);
    if (layout == nullptr) continue;

    std::span<const bool> is_pointer = layout->is_pointer;
    if (entry.kind != Kind::return_frame && !is_pointer.empty()) {
      frame.closure = *closure++;
      is_pointer = is_pointer.subspan(1);
    }
    if (entry.kind == Kind::catch_frame) continue;
    for (const bool pointer : is_pointer) {
      frame.slots.push_back(pointer ? StackSlot{true, 0, *closure++}
                                    : StackSlot{false, *word++, nil});
    }
    frame.bitmap = bitmap_of(frame.slots);
    if (entry.kind == Kind::function_frame) {
      frame.argument_pattern = pattern_of(layout->letters.substr(1), frame.slots.size());
    }
  }
  return decoded;
}

std::string StackSnapshot::backtrace() const {
  std::vector<InfoId> ids(frames_.size());
  std::ranges::transform(frames_, ids.begin(), &Header::info);
  return describe_frames(ids);
}

std::uint32_t current_context() { return this_context().id; }

StackSnapshot clone_stack() { return StackSnapshot(hot.frame); }

std::optional<StackSnapshot> clone_stack(std::uint32_t context) {
  const Capability& own = this_capability();
  const WorldStop stop(WorldStop::kUnlimited);
  const Context* const found = Context::find(context);
  if (found == nullptr) return std::nullopt;
  StackSnapshot snapshot(found->top_frame());
  if (&found->capability != &own) {
    for (const AnyClosure& closure : snapshot.closures_) publish(Raw::word(closure));
  }
  return snapshot;
}

}  // namespace dragnet
