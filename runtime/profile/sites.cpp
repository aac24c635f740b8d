#include "runtime/profile/sites.hpp"

#include <bit>

#include "dragnet/closure_type.hpp"
#include "dragnet/frames.hpp"
#include "runtime/heap/slabs.hpp"
#include "runtime/profile/names.hpp"

namespace dragnet::runtime {
namespace {

constexpr InfoId kInfoIds = 1 << 20;

constinit std::mutex sites_mutex;
constinit InfoId next_info_id = kFirstInfoId;

// GHC has types of their own for payloads of one or two words.
ClosureType by_shape(ClosureType general, const Info& info) {
  const auto words = static_cast<int>((info.bytes + 7) / 8);
  const int pointers = std::popcount(info.pointers);
  const int shape = words == 1 ? 2 - pointers : words == 2 ? 5 - pointers : 0;
  return static_cast<ClosureType>(static_cast<int>(general) + shape);
}

ClosureType closure_type_of(const InfoEntry& entry) {
  using enum ClosureType;
  const Info& info = entry.site->info;
  const bool is_caf = info.thunk_kind == ThunkKind::caf;
  // clang-format off
  switch (entry.kind) {
    case Kind::constructor: return by_shape(constr, info);
    case Kind::function: return by_shape(fun, info);
    case Kind::partial: return pap;
    case Kind::thunk: return is_caf ? thunk_static : by_shape(thunk, info);
    case Kind::blackhole: return info.thunk_kind == ThunkKind::future ? mvar : blackhole;
    case Kind::indirection: return is_caf ? ind_static : ind;
    case Kind::array: return info.pointers == 0 ? arr_words : frozen_arr_ptrs;
    case Kind::mutable_array: return info.pointers == 0 ? arr_words : mut_arr_ptrs;
    case Kind::mutable_variable: return mut_var;
    case Kind::foreign: return prim;
    case Kind::catch_frame: return catch_frame;
    case Kind::function_frame: return ret_fun;
    case Kind::underflow_frame: return underflow_frame;
    case Kind::stop_frame: return stop_frame;
    case Kind::return_frame: break;
  }
  // clang-format on
  const auto& layout = *static_cast<const FrameLayout*>(info.frame_layout);
  return layout.is_pointer.size() <= kLargestSmallBitmap ? ret_small : ret_big;
}

std::string provenance_text(const IpeBatch& batch) {
  std::string text;
  for (const std::uint64_t id : batch.addresses) {
    const InfoEntry& entry = info_entries[id];
    const Where& where = *entry.site->info.where;
    const profiler::Site site = describe_site(static_cast<InfoId>(id));
    append_ipe_text(text, {site.description, static_cast<unsigned>(closure_type_of(entry)),
                           site.type, label_of(where), module_of(where), location_of(where)});
  }
  return text;
}

}  // namespace

profiler::Site describe_site(InfoId id) {
  const InfoEntry& entry = info_entries[id];
  const Info& info = entry.site->info;
  const std::string closure_type(closure_type_name(static_cast<unsigned>(closure_type_of(entry))));
  profiler::Site site{id, closure_type,
                      info.type != nullptr ? pointee_name(*info.type) : closure_type, closure_type};
  if (entry.kind == Kind::constructor) {
    site.closure_type = without_template_arguments(site.type);
    site.description = without_scope(site.closure_type);
  } else if (entry.kind == Kind::thunk || entry.kind == Kind::function) {
    site.description = "<" + module_of(*info.where) + "." + label_of(*info.where) + ">";
  }
  return site;
}

}  // namespace dragnet::runtime

namespace dragnet::detail {

using namespace runtime;  // NOLINT

constinit InfoEntry info_entries[kInfoIds] = {};

bool register_site(Site& site) noexcept {
  const Info& info = site.info;
  const InfoId count = info.kind == Kind::thunk ? 3 : 1;
  {
    const std::lock_guard lock(sites_mutex);
    if (next_info_id + count > kInfoIds) misuse("the program has more than 983,040 info tables");
    site.id = std::exchange(next_info_id, next_info_id + count);
    site.count_and_info = std::uint64_t{site.id} << 32 | 1;

    const std::size_t words = payload_words(info.bytes);
    const auto counted = static_cast<std::uint32_t>(counted_bytes(words));
    InfoEntry entry{info.code != nullptr ? info.code() : nullptr,
                    info.pointers,
                    &site,
                    info.thunk_kind == ThunkKind::caf ? 0 : counted,
                    static_cast<std::uint8_t>(words),
                    info.kind};
    for (InfoId step = 0; step < count; ++step) {
      info_entries[site.id + step] = entry;
      site.addresses[step] = site.id + step;
      // What a thunk becomes next.
      entry.code = code_of<&enter_slowly>();
      entry.kind = step == 0 ? Kind::blackhole : Kind::indirection;
      entry.pointers = step == 0 ? 0 : 1;
    }
  }
  site.provenance = {{site.addresses, count}, {}, provenance_text};
  register_ipe(site.provenance);
  return true;
}

}  // namespace dragnet::detail
