#include "hp2report/native/elf_file.hpp"

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <gelf.h>
#include <sys/stat.h>

#include <algorithm>

namespace dragnet::report::native {
namespace {

std::optional<GElf_Phdr> segment_of_type(Elf* elf, unsigned type) {
  GElf_Phdr segment;
  for (int index = 0; gelf_getphdr(elf, index, &segment) != nullptr; ++index) {
    if (segment.p_type == type) return segment;
  }
  return std::nullopt;
}

// Of the aliases malloc, __libc_malloc and __GI___libc_malloc, the first.
bool is_plainer(std::string_view name, std::string_view other) {
  const auto rank = [](std::string_view text) {
    return std::pair(text.find_first_not_of('_'), text.size());
  };
  return other.empty() || rank(name) < rank(other);
}

}  // namespace

std::optional<ElfFile> ElfFile::open(const std::string& path) {
  // The path comes from a log, and opening a device or a pipe can block.
  struct stat status {};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file.is_open()) return std::nullopt;
  elf_version(EV_CURRENT);
  Elf* const elf = elf_begin(file.get(), ELF_C_READ_MMAP_PRIVATE, nullptr);
  ElfFile opened(std::move(file), elf);
  if (elf_kind(elf) != ELF_K_ELF) return std::nullopt;
  return opened;
}

std::string ElfFile::build_id() const {
  const void* bytes = nullptr;
  const ssize_t size = dwelf_elf_gnu_build_id(get(), &bytes);
  std::string text;
  for (ssize_t at = 0; at < size; ++at) {
    text += fmt::format("{:02x}", static_cast<const unsigned char*>(bytes)[at]);
  }
  return text;
}

std::string ElfFile::debug_link() const {
  GElf_Word checksum = 0;
  const char* const name = dwelf_elf_gnu_debuglink(get(), &checksum);
  return name != nullptr ? name : "";
}

bool ElfFile::has_dwarf() const {
  std::size_t names = 0;
  elf_getshdrstrndx(get(), &names);
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(get(), section)) != nullptr;) {
    GElf_Shdr header;
    if (gelf_getshdr(section, &header) == nullptr || header.sh_type == SHT_NOBITS) continue;
    const char* const name = elf_strptr(get(), names, header.sh_name);
    if (name != nullptr && std::string_view(name).ends_with("debug_info")) return true;
  }
  return false;
}

bool ElfFile::has_all_symbols() const { return section_of_type(SHT_SYMTAB) != nullptr; }

bool ElfFile::has_interpreter() const { return segment_of_type(get(), PT_INTERP).has_value(); }

Elf_Scn* ElfFile::section_of_type(unsigned type) const {
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(get(), section)) != nullptr;) {
    GElf_Shdr header;
    if (gelf_getshdr(section, &header) != nullptr && header.sh_type == type) return section;
  }
  return nullptr;
}

// Calls `visit(symbol, name)` for each defined function, where `name()` gives its name.
template <class Visit>
void ElfFile::each_function(unsigned table, Visit visit) const {
  Elf_Scn* const section = section_of_type(table);
  GElf_Shdr header;
  if (section == nullptr || gelf_getshdr(section, &header) == nullptr) return;
  Elf_Data* const data = elf_getdata(section, nullptr);
  GElf_Sym symbol;
  const auto name = [&]() -> std::string_view {
    const char* const text = elf_strptr(get(), header.sh_link, symbol.st_name);
    return text != nullptr ? text : "";
  };
  for (int index = 0; gelf_getsym(data, index, &symbol) != nullptr; ++index) {
    if (GELF_ST_TYPE(symbol.st_info) == STT_FUNC && symbol.st_shndx != SHN_UNDEF) {
      visit(symbol, name);
    }
  }
}

bool ElfFile::exports(std::string_view function) const {
  bool is_found = false;
  each_function(SHT_DYNSYM, [&](const GElf_Sym&, auto name) { is_found |= name() == function; });
  return is_found;
}

std::vector<std::string> ElfFile::needed_libraries() const {
  std::vector<std::string> libraries;
  Elf_Scn* const section = section_of_type(SHT_DYNAMIC);
  GElf_Shdr header;
  if (section == nullptr || gelf_getshdr(section, &header) == nullptr) return libraries;
  Elf_Data* const data = elf_getdata(section, nullptr);
  GElf_Dyn entry;
  for (int index = 0; gelf_getdyn(data, index, &entry) != nullptr; ++index) {
    if (entry.d_tag != DT_NEEDED) continue;
    if (const char* name = elf_strptr(get(), header.sh_link, entry.d_un.d_val)) {
      libraries.emplace_back(name);
    }
  }
  return libraries;
}

// There are far fewer addresses than symbols, so the symbols are not sorted.
std::vector<ElfFile::Function> ElfFile::functions_at(
    std::span<const std::uint64_t> addresses) const {
  std::vector<Function> functions(addresses.size());
  each_function(has_all_symbols() ? SHT_SYMTAB : SHT_DYNSYM,
                [&](const GElf_Sym& symbol, auto name) {
                  for (auto at = std::ranges::lower_bound(addresses, symbol.st_value);
                       at != addresses.end() && *at - symbol.st_value < symbol.st_size; ++at) {
                    Function& function = functions[at - addresses.begin()];
                    if (is_plainer(name(), function.symbol)) function = {name(), symbol.st_value};
                  }
                });
  return functions;
}

std::uint64_t ElfFile::function_start(std::uint64_t address) const {
  // .eh_frame_hdr in the one encoding that linkers write: a sorted table of offsets from its start.
  constexpr std::string_view kEncoding = "\x01\x1B\x03\x3B";
  constexpr std::size_t kHeaderSize = 12;
  struct Entry {
    std::int32_t start;
    std::int32_t description;
  };
  std::size_t size = 0;
  const char* const bytes = elf_rawfile(get(), &size);
  const std::optional<GElf_Phdr> segment = segment_of_type(get(), PT_GNU_EH_FRAME);
  if (!segment || bytes == nullptr || segment->p_offset > size || segment->p_offset % 4 != 0) {
    return address;
  }
  const auto table = std::string_view(bytes, size).substr(segment->p_offset, segment->p_filesz);
  if (!table.starts_with(kEncoding) || table.size() < kHeaderSize) return address;
  const std::span entries(reinterpret_cast<const Entry*>(table.data() + kHeaderSize),
                          (table.size() - kHeaderSize) / sizeof(Entry));
  const auto start_of = [&](const Entry& entry) { return segment->p_vaddr + entry.start; };
  const auto after = std::ranges::upper_bound(entries, address, {}, start_of);
  return after == entries.begin() ? address : start_of(*std::prev(after));
}

}  // namespace dragnet::report::native
