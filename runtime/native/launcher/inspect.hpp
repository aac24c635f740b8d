// Looks at a program before it runs, for reasons why a preloaded library would see nothing.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace dragnet::launcher {

struct Obstacle {
  std::string explanation;       // whole sentences, with the remedy
  bool forbids_preload = false;  // the library would stop the program from starting
};

// As execvp would find it.
std::optional<std::filesystem::path> find_program(const std::string& name);

std::optional<Obstacle> find_obstacle(const std::filesystem::path& program);

}  // namespace dragnet::launcher
