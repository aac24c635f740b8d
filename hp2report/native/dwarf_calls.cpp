#include "hp2report/native/dwarf_calls.hpp"

#include <dwarf.h>
#include <elfutils/libdw.h>

#include <algorithm>
#include <filesystem>
#include <memory>

#include "hp2report/native/function_names.hpp"

namespace dragnet::report::native {
namespace {

const char* text_of(Dwarf_Die& die, unsigned attribute) {
  Dwarf_Attribute value;
  return dwarf_formstring(dwarf_attr_integrate(&die, attribute, &value));
}

std::uint32_t number_of(Dwarf_Die& die, unsigned attribute) {
  Dwarf_Attribute value;
  Dwarf_Word number = 0;
  dwarf_formudata(dwarf_attr_integrate(&die, attribute, &value), &number);
  return static_cast<std::uint32_t>(number);
}

// The entry that stands inside the function's namespace or class.
Dwarf_Die declaration_of(Dwarf_Die die) {
  for (const unsigned link : {DW_AT_abstract_origin, DW_AT_abstract_origin, DW_AT_specification}) {
    Dwarf_Attribute value;
    Dwarf_Die next;
    if (dwarf_formref_die(dwarf_attr(&die, link, &value), &next) != nullptr) die = next;
  }
  return die;
}

// GCC gives no linkage name to a lambda, or to anything that involves an anonymous namespace. Their
// names are put together from the entries around them, which the walk has noted in file order.
class Scopes {
 public:
  void clear() { scopes_.clear(); }
  void open(const Dwarf_Die& die) {
    scopes_.push_back({die, nullptr, current_});
    current_ = scopes_.size() - 1;
  }
  void close(const void* last_inside) {
    scopes_[current_].last_inside = last_inside;
    current_ = scopes_[current_].parent;
  }

  [[nodiscard]] std::string name_of(Dwarf_Die die, int depth = 0) const {
    if (const char* const symbol = text_of(die, DW_AT_linkage_name)) return demangled(symbol);
    const std::size_t scope = around(declaration_of(die).addr);
    std::string name =
        scope == kNoScope || depth > 16 ? "" : name_of(scopes_[scope].die, depth + 1);
    const char* own = text_of(die, DW_AT_name);
    if (own == nullptr && dwarf_tag(&die) == DW_TAG_structure_type) own = "{lambda}";
    if (own == nullptr) return name;
    return name.empty() ? own : name + "::" + own;
  }

 private:
  static constexpr std::size_t kNoScope = SIZE_MAX;

  struct Scope {
    Dwarf_Die die;
    const void* last_inside;
    std::size_t parent;
  };

  [[nodiscard]] std::size_t around(const void* entry) const {
    const auto start = [](const Scope& scope) -> const void* { return scope.die.addr; };
    std::size_t scope = std::ranges::lower_bound(scopes_, entry, {}, start) - scopes_.begin() - 1;
    while (scope != kNoScope && scopes_[scope].last_inside < entry) scope = scopes_[scope].parent;
    return scope;
  }

  std::vector<Scope> scopes_;
  std::size_t current_ = kNoScope;
};

class UnitWalk {
 public:
  UnitWalk(std::span<const std::uint64_t> addresses, std::vector<DwarfCalls>& results)
      : addresses_(addresses), results_(results) {}

  // `content` is the unit itself, or its other half in a .dwo file.
  void walk(Dwarf_Die& unit, Dwarf_Die& content) {
    std::vector<std::size_t> held = indices_in(unit);
    std::erase_if(held, [&](std::size_t index) { return !results_[index].calls.empty(); });
    if (held.empty()) return;
    const char* const folder = text_of(unit, DW_AT_comp_dir);
    folder_ = folder != nullptr ? folder : "";
    if (dwarf_getsrcfiles(&content, &files_, nullptr) != 0) files_ = nullptr;
    open_.assign(addresses_.size(), false);
    for (const std::size_t index : held) open_[index] = true;
    scopes_.clear();
    entered_.clear();
    walk_children(content, 0);
    for (auto& [die, places] : entered_) {
      const std::string name = scopes_.name_of(die);
      for (const auto& [index, depth] : places) {
        if (depth < results_[index].calls.size()) results_[index].calls[depth].function = name;
      }
    }

    for (const std::size_t index : held) {
      std::vector<Call>& calls = results_[index].calls;
      if (calls.empty()) calls.emplace_back();
      if (Dwarf_Line* const row = dwarf_getsrc_die(&unit, addresses_[index])) {
        int line = 0;
        dwarf_lineno(row, &line);
        calls.back().file = path_of(dwarf_linesrc(row, nullptr, nullptr));
        calls.back().line = line;
      }
      std::ranges::reverse(calls);
    }
  }

 private:
  using Places = std::vector<std::pair<std::size_t, std::size_t>>;  // an address, and a depth there

  static constexpr int kDeepestScope = 512;

  std::vector<std::size_t> indices_in(Dwarf_Die& die) const {
    std::vector<std::size_t> indices;
    Dwarf_Addr base = 0;
    Dwarf_Addr start = 0;
    Dwarf_Addr end = 0;
    for (std::ptrdiff_t next = 0; (next = dwarf_ranges(&die, next, &base, &start, &end)) > 0;) {
      if (start <= 1) continue;  // code that the linker threw away
      for (auto at = std::ranges::lower_bound(addresses_, start);
           at != addresses_.end() && *at < end; ++at) {
        indices.push_back(at - addresses_.begin());
      }
    }
    return indices;
  }

  void walk_children(Dwarf_Die& parent, int depth) {
    Dwarf_Die die;
    if (depth > kDeepestScope || dwarf_child(&parent, &die) != 0) return;
    do {
      last_seen_ = die.addr;
      const int tag = dwarf_tag(&die);
      if (tag == DW_TAG_lexical_block || (tag == DW_TAG_inlined_subroutine && enter(die, true))) {
        walk_children(die, depth + 1);
      } else if (is_scope(die, tag)) {
        if (tag == DW_TAG_subprogram) enter(die, false);
        scopes_.open(die);
        walk_children(die, depth + 1);
        scopes_.close(last_seen_);
      }
    } while (dwarf_siblingof(&die, &die) == 0);
  }

  // GCC puts a lambda's code inside the entry of a function that does not hold it.
  static bool is_scope(Dwarf_Die& die, int tag) {
    if (tag == DW_TAG_subprogram) return dwarf_hasattr(&die, DW_AT_declaration) == 0;
    return tag == DW_TAG_namespace || tag == DW_TAG_class_type || tag == DW_TAG_structure_type ||
           tag == DW_TAG_union_type;
  }

  // Adds the function to each address that it holds, outermost first.
  bool enter(Dwarf_Die& die, bool is_inlined) {
    std::vector<std::size_t> held = indices_in(die);
    std::erase_if(held, [&](std::size_t index) { return !open_[index]; });
    if (held.empty()) return false;
    auto& places = entered_.emplace_back(die, Places()).second;
    for (const std::size_t index : held) {
      DwarfCalls& result = results_[index];
      if (!is_inlined) {
        result = {{}, text_of(die, DW_AT_linkage_name) != nullptr};
      } else if (!result.calls.empty()) {
        result.calls.back().file =
            path_of(dwarf_filesrc(files_, number_of(die, DW_AT_call_file), nullptr, nullptr));
        result.calls.back().line = number_of(die, DW_AT_call_line);
      }
      places.emplace_back(index, result.calls.size());
      result.calls.push_back({"", "", 0, number_of(die, DW_AT_decl_line)});
    }
    return true;
  }

  [[nodiscard]] std::string path_of(const char* file) const {
    return file == nullptr ? "" : (folder_ / file).lexically_normal().string();
  }

  std::span<const std::uint64_t> addresses_;
  std::vector<DwarfCalls>& results_;
  // Of the unit in hand.
  std::vector<bool> open_;
  Scopes scopes_;
  const void* last_seen_ = nullptr;
  std::vector<std::pair<Dwarf_Die, Places>> entered_;  // they are named once all scopes are known
  std::filesystem::path folder_;
  Dwarf_Files* files_ = nullptr;
};

}  // namespace

// Clang writes no .debug_aranges, so each unit is asked for its own ranges.
std::vector<DwarfCalls> dwarf_calls_at(const ElfFile& file,
                                       std::span<const std::uint64_t> addresses) {
  std::vector<DwarfCalls> results(addresses.size());
  const std::unique_ptr<Dwarf, int (*)(Dwarf*)> dwarf(
      dwarf_begin_elf(file.get(), DWARF_C_READ, nullptr), dwarf_end);
  if (!dwarf) return results;
  UnitWalk walk(addresses, results);
  Dwarf_CU* unit = nullptr;
  std::uint8_t type = 0;
  Dwarf_Die die;
  Dwarf_Die split;
  while (dwarf_get_units(dwarf.get(), unit, &unit, nullptr, &type, &die, &split) == 0) {
    if (type == DW_UT_compile || type == DW_UT_skeleton) {
      walk.walk(die, type == DW_UT_skeleton && split.addr != nullptr ? split : die);
    }
  }
  return results;
}

}  // namespace dragnet::report::native
