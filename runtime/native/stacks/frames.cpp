#include "runtime/native/stacks/frames.hpp"

#include <link.h>
#include <sys/auxv.h>

#include <cstdlib>
#include <cstring>
#include <memory>
#include <string_view>

#include "profiler/format/native_events.hpp"

namespace dragnet::native {
namespace {

std::string real_path(const char* path) {
  std::string resolved(PATH_MAX, '\0');
  return realpath(path, resolved.data()) != nullptr ? resolved.c_str() : path;
}

std::string_view build_id_in(std::string_view notes, std::size_t alignment) {
  const auto aligned = [&](std::size_t size) { return (size + alignment - 1) & ~(alignment - 1); };
  while (notes.size() >= sizeof(ElfW(Nhdr))) {
    const auto& note = *reinterpret_cast<const ElfW(Nhdr)*>(notes.data());
    const std::size_t start = aligned(sizeof note + note.n_namesz);
    if (start + note.n_descsz > notes.size()) break;
    if (note.n_type == NT_GNU_BUILD_ID && notes.substr(sizeof note).starts_with("GNU")) {
      return notes.substr(start, note.n_descsz);
    }
    notes.remove_prefix(std::min(notes.size(), aligned(start + note.n_descsz)));
  }
  return {};
}

// The program's own mappings can have gaps, and then `start` is not that of its first.
std::span<const ElfW(Phdr)> segments_of(const link_map& map, const char* start) {
  if (map.l_prev == nullptr) {
    return {reinterpret_cast<const ElfW(Phdr)*>(getauxval(AT_PHDR)), getauxval(AT_PHNUM)};
  }
  const auto& header = *reinterpret_cast<const ElfW(Ehdr)*>(start);
  if (std::memcmp(header.e_ident, ELFMAG, SELFMAG) != 0 ||
      header.e_phoff + header.e_phnum * sizeof(ElfW(Phdr)) > getauxval(AT_PAGESZ)) {
    return {};
  }
  return {reinterpret_cast<const ElfW(Phdr)*>(start + header.e_phoff), header.e_phnum};
}

std::string_view build_id_of(const dl_find_object& object) {
  const link_map& map = *object.dlfo_link_map;
  for (const auto& segment : segments_of(map, static_cast<const char*>(object.dlfo_map_start))) {
    if (segment.p_type != PT_NOTE) continue;
    const std::string_view id =
        build_id_in({reinterpret_cast<const char*>(map.l_addr + segment.p_vaddr), segment.p_memsz},
                    segment.p_align == 8 ? 8 : 4);
    if (!id.empty()) return id;
  }
  return {};
}

std::string in_hexadecimal(std::string_view bytes) {
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string text;
  for (const unsigned char byte : bytes) text += {kDigits[byte / 16], kDigits[byte % 16]};
  return text;
}

}  // namespace

Frames::Frames() : program_path_(real_path("/proc/self/exe")), modules_{{"[generated]", "", ""}} {
  if (program_path_.starts_with("/proc/")) {
    program_path_ = real_path(reinterpret_cast<const char*>(getauxval(AT_EXECFN)));
  }
}

std::vector<FrameId> Frames::intern(std::span<const std::uintptr_t> calls) {
  std::vector<FrameId> stack;
  stack.reserve(calls.size());
  dl_find_object object{};
  ModuleId module = format::native::kNoModule;
  for (const std::uintptr_t call : calls) {
    void* const code = reinterpret_cast<void*>(call);
    if (module == format::native::kNoModule || code < object.dlfo_map_start ||
        code >= object.dlfo_map_end) {
      module = _dl_find_object(code, &object) == 0 ? module_of(object) : format::native::kNoModule;
    }
    // Generated code comes and goes without end, so all of it is one frame.
    const Frame frame{
        module, module == format::native::kNoModule ? 0 : call - object.dlfo_link_map->l_addr};
    const auto [known, is_new] = frame_ids_.try_emplace({module, frame.address}, frames_.size());
    if (is_new) frames_.push_back(frame);
    stack.push_back(known->second);
  }
  return stack;
}

ModuleId Frames::module_of(const dl_find_object& object) {
  const char* const name = object.dlfo_link_map->l_name;
  const std::string_view build_id = build_id_of(object);
  Loaded& loaded = loaded_[object.dlfo_map_start];
  if (loaded.module == 0 || loaded.loader_name != name || loaded.raw_build_id != build_id) {
    const std::string path = *name == '\0' ? program_path_ : real_path(name);
    loaded = {name, std::string(build_id), add_module(path, in_hexadecimal(build_id))};
  }
  return loaded.module;
}

ModuleId Frames::add_module(const std::string& path, const std::string& build_id) {
  const auto id = static_cast<ModuleId>(modules_.size());
  std::string name = path.substr(path.rfind('/') + 1);
  bool is_taken = false;
  for (ModuleId other = 1; other < id; ++other) {
    if (modules_[other].path == path && modules_[other].build_id == build_id) return other;
    is_taken |= modules_[other].name == name;
  }
  if (is_taken) name += '#' + std::to_string(id);
  modules_.push_back({name, path, build_id});
  return id;
}

}  // namespace dragnet::native
