#include "history.hpp"

#include <algorithm>

namespace oracle {
namespace {

namespace detail = dragnet::detail;

std::string top_of(const Stack& stack) { return stack.empty() ? "MAIN" : stack.back(); }

// The table in GHC's manual, for a program that ends after census `last`.
const char* state_of(const Object& object, unsigned census, unsigned last) {
  if (object.shape.inherent) return "INHERENT_USE";
  const auto end = object.used_in.upper_bound(last);
  if (end == object.used_in.begin()) return "VOID";
  if (*object.used_in.begin() > census) return "LAG";
  return *std::prev(end) < census ? "DRAG" : "USE";
}

}  // namespace

Object* History::add(Shape shape, Stack stack, unsigned user_era) {
  const std::lock_guard lock(mutex);
  Object& object = objects_.emplace_back();
  object.shape = std::move(shape);
  object.stack = std::move(stack);
  object.user_era = user_era;
  return &object;
}

void History::place(Word address, Object* object) {
  const std::lock_guard lock(mutex);
  by_address_[address & ~detail::kLazyTag] = object;
}

Object* History::at(Word address) {
  const std::lock_guard lock(mutex);
  return by_address_.at(address & ~detail::kLazyTag);
}

void History::use(Object* object) {
  const std::lock_guard lock(mutex);
  object->used_in.insert(era_);
}

void History::walk(Heap& heap, Word word, const Stack& retainer, Object* known) {
  if (word == 0) return;
  detail::Closure* const closure = detail::closure_at(word);
  const detail::Kind kind = detail::info_entries[closure->info].kind;
  Object* object = known != nullptr ? known : at(word);
  if (kind == detail::Kind::blackhole) object = object->next_state;
  if (kind == detail::Kind::indirection) object = object->next_state->next_state;

  Found& found = heap[detail::word_of(closure)];
  found.object = object;
  if (!found.retainers.insert(retainer).second) return;
  const Word* const fields = detail::payload_of<Word>(closure) + object->shape.first_pointer;
  for (std::size_t i = 0; i < object->shape.pointers; ++i) {
    walk(heap, fields[i], object->shape.retains ? object->stack : retainer, object->exception);
  }
}

void History::census(const std::vector<Word>& roots) {
  const std::lock_guard lock(mutex);
  Heap heap;
  for (const Word root : roots) walk(heap, root, {"SYSTEM"});
  for (const auto& [address, found] : heap) {
    sightings_.push_back({era_, found.object, detail::closure_at(address)->info, found.retainers});
  }
  ++era_;
}

void History::write(std::ostream& out) const {
  for (const auto& [census, object, site, retainers] : sightings_) {
    std::string path;
    for (auto centre = object->stack.rbegin(); centre != object->stack.rend(); ++centre) {
      path += (path.empty() ? "" : "/") + *centre;
    }
    std::vector<std::string> tops(retainers.size());
    std::ranges::transform(retainers, tops.begin(), top_of);
    std::ranges::sort(tops);

    const Shape& shape = object->shape;
    out << census << ' ' << 8 + 8 * shape.words << " 0x" << std::hex << site << std::dec << ' '
        << (path.empty() ? "MAIN" : path) << ' ' << shape.description << ' ' << shape.type << ' '
        << shape.closure_type << ' ' << object->user_era << ' ' << state_of(*object, census, era_)
        << ' ' << state_of(*object, census, census);
    for (const std::string& top : tops) out << ' ' << top;
    out << '\n';
  }
}

}  // namespace oracle
