// Turns addresses of code into places in files, which stay true after dlclose and after the run.
#pragma once

#include <absl/container/flat_hash_map.h>
#include <dlfcn.h>

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace dragnet::native {

using FrameId = std::uint32_t;
using ModuleId = std::uint32_t;

struct Module {
  std::string name;  // short, and unique in the process
  std::string path;
  std::string build_id;  // in hexadecimal, or empty
};

struct Frame {
  ModuleId module;
  std::uintptr_t address;  // as the ELF file numbers it
};

class Frames {
 public:
  Frames();

  // The calls are on the calling thread's stack, so their modules stay loaded.
  std::vector<FrameId> intern(std::span<const std::uintptr_t> calls);

  [[nodiscard]] const Frame& operator[](FrameId id) const { return frames_[id]; }
  [[nodiscard]] const std::vector<Module>& modules() const { return modules_; }

 private:
  // What was last seen at an address. dlclose can put another file there, or a newer build.
  struct Loaded {
    std::string loader_name;
    std::string raw_build_id;
    ModuleId module = 0;
  };

  ModuleId module_of(const dl_find_object& object);
  ModuleId add_module(const std::string& path, const std::string& build_id);

  std::string program_path_;
  std::vector<Module> modules_;
  std::vector<Frame> frames_;
  absl::flat_hash_map<const void*, Loaded> loaded_;
  absl::flat_hash_map<std::pair<ModuleId, std::uintptr_t>, FrameId> frame_ids_;
};

}  // namespace dragnet::native
