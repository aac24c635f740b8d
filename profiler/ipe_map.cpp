#include "profiler/ipe_map.hpp"

#include <absl/container/flat_hash_map.h>
#include <dlfcn.h>
#include <link.h>

#include <algorithm>
#include <atomic>
#include <charconv>
#include <deque>
#include <mutex>
#include <vector>

namespace dragnet {
namespace {

constinit std::atomic<IpeBatch*> newest_batch = nullptr;

// Oldest first. Moves `seen` on past them.
std::vector<const IpeBatch*> batches_after(const IpeBatch*& seen) {
  std::vector<const IpeBatch*> batches;
  for (const IpeBatch* batch = newest_batch.load(); batch != seen; batch = batch->next) {
    batches.push_back(batch);
  }
  if (!batches.empty()) seen = batches.front();
  std::ranges::reverse(batches);
  return batches;
}

// A batch's text, cut into records. Those that a damaged text lacks are empty.
class BatchRecords {
 public:
  explicit BatchRecords(const IpeBatch& batch) : batch_(batch) {}

  std::string_view operator[](std::size_t index) {
    if (starts_.empty()) split();
    return text_.substr(starts_[index], starts_[index + 1] - starts_[index]);
  }

 private:
  void split() {
    if (batch_.unpack != nullptr) unpacked_ = batch_.unpack(batch_);
    text_ = batch_.unpack != nullptr ? unpacked_ : batch_.text;
    starts_.push_back(0);
    int fields = 0;
    for (std::size_t at = text_.find('\0'); at != text_.npos; at = text_.find('\0', at + 1)) {
      if (++fields % 6 == 0) starts_.push_back(at + 1);
    }
    starts_.resize(batch_.addresses.size() + 1, starts_.back());
  }

  const IpeBatch& batch_;
  std::string unpacked_;
  std::string_view text_;
  std::vector<std::size_t> starts_;
};

class IpeIndex {
 public:
  std::optional<Provenance> find(std::uint64_t address) {
    const std::lock_guard lock(mutex_);
    if (newest_batch.load() != seen_) catch_up();
    const auto place = places_.find(address);
    if (place == places_.end()) return std::nullopt;
    const std::string_view fields = batches_[place->second.batch][place->second.record];
    if (fields.empty()) return std::nullopt;
    return profiler::parse_ipe_text(fields);
  }

 private:
  struct Place {
    std::uint32_t batch;
    std::uint32_t record;
  };

  void catch_up() {
    const std::vector<const IpeBatch*> batches = batches_after(seen_);
    std::size_t records = places_.size();
    for (const IpeBatch* batch : batches) records += batch->addresses.size();
    places_.reserve(records);
    for (const IpeBatch* batch : batches) {
      Place place{static_cast<std::uint32_t>(batches_.size()), 0};
      batches_.emplace_back(*batch);
      for (const std::uint64_t address : batch->addresses) {
        places_[address] = place;
        ++place.record;
      }
    }
  }

  std::mutex mutex_;
  const IpeBatch* seen_ = nullptr;
  std::deque<BatchRecords> batches_;
  absl::flat_hash_map<std::uint64_t, Place> places_;
};

// The map, and closures on the heap, go on pointing into the object.
void keep_loaded(void* address) {
  static constinit std::atomic<const link_map*> kept = nullptr;
  dl_find_object object;
  if (_dl_find_object(address, &object) != 0) return;
  const link_map* module = object.dlfo_link_map;
  if (module->l_name[0] == '\0' || kept.exchange(module) == module) return;
  dlopen(module->l_name, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

}  // namespace

void register_ipe(IpeBatch& batch) noexcept {
  if (batch.addresses.empty()) return;
  keep_loaded(&batch);
  batch.next = newest_batch.load(std::memory_order_relaxed);
  while (!newest_batch.compare_exchange_weak(batch.next, &batch)) {
  }
}

std::optional<Provenance> lookup_ipe(std::uint64_t address) {
  // Never destroyed: other threads may still look up while the program exits.
  static auto* const index = new IpeIndex;
  return index->find(address);
}

void append_ipe_text(std::string& text, const Provenance& record) {
  const std::string closure_type = std::to_string(record.closure_type);
  for (const std::string* field : {&record.table_name, &closure_type, &record.type, &record.label,
                                   &record.module, &record.location}) {
    text.append(field->c_str()).push_back('\0');
  }
}

namespace profiler {

void IpeCursor::visit_new(const Visit& visit) {
  for (const IpeBatch* batch : batches_after(seen_)) {
    BatchRecords records(*batch);
    for (std::size_t i = 0; i < batch->addresses.size(); ++i) {
      if (const std::string_view fields = records[i]; !fields.empty()) {
        visit(batch->addresses[i], fields);
      }
    }
  }
}

Provenance parse_ipe_text(std::string_view fields) {
  const auto next = [&] {
    const std::string_view field = fields.data();
    fields.remove_prefix(field.size() + 1);
    return field;
  };
  Provenance record;
  record.table_name = next();
  const std::string_view number = next();
  std::from_chars(number.begin(), number.end(), record.closure_type);
  record.type = next();
  record.label = next();
  record.module = next();
  record.location = next();
  return record;
}

}  // namespace profiler
}  // namespace dragnet
