#include "hp2report/native/symboliser.hpp"

#include <algorithm>
#include <filesystem>

#include "hp2report/native/dwarf_calls.hpp"
#include "hp2report/native/elf_file.hpp"
#include "hp2report/native/function_names.hpp"
#include "hp2report/native/plumbing.hpp"

namespace dragnet::report::native {
namespace {

// A module's own file and its separate debug file. Either may be missing.
struct ModuleFiles {
  std::optional<ElfFile> code;
  std::optional<ElfFile> debug;

  [[nodiscard]] const ElfFile& fullest() const { return debug ? *debug : *code; }
};

std::optional<ElfFile> open_build(const std::string& path, const Module& module) {
  std::optional<ElfFile> file = ElfFile::open(path);
  return file && file->build_id() == module.build_id ? std::move(file) : std::nullopt;
}

ModuleFiles find_files(const Module& module, std::vector<std::string> folders) {
  ModuleFiles files{open_build(module.path, module), {}};
  if (files.code && files.code->has_dwarf()) return files;

  const std::filesystem::path path = module.path;
  const std::string link = files.code ? files.code->debug_link() : "";
  const std::string& id = module.build_id;
  std::vector<std::string> candidates;
  if (!link.empty()) candidates = {path.parent_path() / link, path.parent_path() / ".debug" / link};
  folders.emplace_back("/usr/lib/debug");
  for (const std::filesystem::path folder : folders) {
    if (!link.empty()) candidates.push_back(folder / path.parent_path().relative_path() / link);
    if (id.size() <= 2) continue;
    candidates.push_back(folder / ".build-id" / id.substr(0, 2) / (id.substr(2) + ".debug"));
    candidates.push_back(folder / path.filename());
    candidates.push_back(folder / path.filename().concat(".debug"));
  }
  for (const std::string& candidate : candidates) {
    std::optional<ElfFile> file = open_build(candidate, module);
    if (!file || !(file->has_dwarf() || file->has_all_symbols())) continue;
    files.debug = std::move(file);
    if (files.debug->has_dwarf()) break;
  }
  return files;
}

// No site lies in the C or C++ library, and unpacking glibc's DWARF takes longer than all the rest.
Detail detail_of(const ModuleFiles& files, const Module& module) {
  if (!files.code && !files.debug) return Detail::nothing;
  if (files.fullest().has_dwarf() && !is_runtime_library(module)) return Detail::source_lines;
  return files.fullest().has_all_symbols() ? Detail::all_symbols : Detail::exported_symbols;
}

void name_module(const Module& module, std::vector<Frame*> frames,
                 const std::vector<std::string>& debug_folders) {
  const ModuleFiles files = find_files(module, debug_folders);
  const Detail detail = detail_of(files, module);
  std::erase_if(frames, [&](const Frame* frame) { return frame->name.detail >= detail; });
  if (frames.empty()) return;
  std::ranges::sort(frames, {}, &Frame::address);
  std::vector<std::uint64_t> addresses(frames.size());
  std::ranges::transform(frames, addresses.begin(), &Frame::address);

  const std::vector<ElfFile::Function> functions = files.fullest().functions_at(addresses);
  std::vector<DwarfCalls> sources = detail == Detail::source_lines
                                        ? dwarf_calls_at(files.fullest(), addresses)
                                        : std::vector<DwarfCalls>(addresses.size());
  for (std::size_t index = 0; index < frames.size(); ++index) {
    FrameName name{detail, functions[index].start, std::move(sources[index].calls)};
    if (functions[index].symbol.empty()) {
      name.function_start =
          (files.code ? *files.code : *files.debug).function_start(addresses[index]);
    } else if (!sources[index].outermost_is_qualified) {
      if (name.calls.empty()) name.calls.emplace_back();
      name.calls.back().function = demangled(functions[index].symbol);
    }
    frames[index]->name = std::move(name);
    frames[index]->is_newly_named = true;
  }
}

}  // namespace

void name_frames(NativeLog& log, const std::vector<std::string>& debug_folders) {
  std::map<std::uint32_t, std::vector<Frame*>> by_module;
  for (auto& [id, frame] : log.frames) {
    if (frame.name.detail != Detail::source_lines) by_module[frame.module].push_back(&frame);
  }
  for (auto& [module, frames] : by_module) {
    name_module(log.modules.at(module), std::move(frames), debug_folders);
  }
}

}  // namespace dragnet::report::native
