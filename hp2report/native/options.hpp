#pragma once

#include <string>
#include <vector>

namespace dragnet::report::native {

struct Options {
  std::vector<std::string> skip;
  std::vector<std::string> focus;
  std::vector<std::string> debug_folders;
  bool roll_up = false;
  bool save_names = false;
};

}  // namespace dragnet::report::native
