#include "runtime/native/launcher/inspect.hpp"

#include <fmt/core.h>
#include <gelf.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <sstream>

#include "hp2report/base/text.hpp"
#include "hp2report/native/elf_file.hpp"

namespace dragnet::launcher {
namespace {

using report::native::ElfFile;

std::filesystem::path interpreter_or_self(const std::filesystem::path& program) {
  std::ifstream file(program);
  std::string interpreter;
  if (file.get() == '#' && file.get() == '!' && file >> interpreter) return interpreter;
  return program;
}

bool gains_privileges(const std::filesystem::path& program) {
  struct stat file {};
  if (stat(program.c_str(), &file) != 0) return false;
  return ((file.st_mode & S_ISUID) != 0 && file.st_uid != getuid()) ||
         ((file.st_mode & S_ISGID) != 0 && file.st_gid != getgid()) ||
         (getuid() != 0 && getxattr(program.c_str(), "security.capability", nullptr, 0) > 0);
}

bool has_sanitizer(const ElfFile& elf) {
  const auto is_runtime = [](const std::string& library) {
    return library.starts_with("libasan.") || library.starts_with("libtsan.") ||
           library.starts_with("liblsan.") || library.starts_with("libclang_rt.asan");
  };
  return std::ranges::any_of(elf.needed_libraries(), is_runtime) ||
         elf.exports("__interceptor_malloc");
}

}  // namespace

std::optional<std::filesystem::path> find_program(const std::string& name) {
  if (name.find('/') != name.npos) {
    return access(name.c_str(), F_OK) == 0 ? std::optional(name) : std::nullopt;
  }
  const char* const path = std::getenv("PATH");
  std::istringstream folders(std::string(path != nullptr ? path : "/bin:/usr/bin") + ':');
  for (std::string folder; std::getline(folders, folder, ':');) {
    const std::filesystem::path file = std::filesystem::path(folder) / name;
    std::error_code ignored;
    if (access(file.c_str(), X_OK) == 0 && is_regular_file(file, ignored)) return file;
  }
  return std::nullopt;
}

std::optional<Obstacle> find_obstacle(const std::filesystem::path& program) {
  const std::filesystem::path binary = interpreter_or_self(program);
  const auto obstacle = [&](std::string_view rest, bool forbids_preload) {
    return Obstacle{fmt::format("{} {}", report::printable(binary.string()), rest),
                    forbids_preload};
  };
  if (gains_privileges(binary)) {
    return obstacle(
        "is setuid, setgid or has capabilities, so the loader ignores LD_PRELOAD for it. "
        "Profile a plain copy, or run it as the user who owns it.",
        false);
  }
  const std::optional<ElfFile> elf = ElfFile::open(binary);
  if (!elf) return std::nullopt;
  if (gelf_getclass(elf->get()) != ELFCLASS64) {
    return obstacle("is a 32-bit program, and Dragnet's library is for 64-bit ones.", true);
  }
  if (!elf->has_interpreter()) {
    return obstacle(
        "is statically linked, so no library can be preloaded into it. "
        "Link it dynamically to profile it.",
        false);
  }
  if (has_sanitizer(*elf)) {
    return obstacle(
        "is built with a sanitizer, which must be the one to allocate. "
        "Build it without -fsanitize to profile it.",
        true);
  }
  if (elf->exports("malloc")) {
    return obstacle(
        "has its own allocator linked in, and Dragnet cannot see what that hands out. "
        "Link it with the system's malloc or a shared jemalloc to profile it.",
        false);
  }
  return std::nullopt;
}

}  // namespace dragnet::launcher
