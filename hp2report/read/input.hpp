// A stream of bytes with a window on it, whatever it comes from and however it is packed.
#pragma once

#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>

#include "hp2report/read/read_profile.hpp"

namespace dragnet::report {

// Reading cannot go on, but what came before is good. The message says why.
class Damage : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class Source {
 public:
  virtual ~Source() = default;
  // Gives 0 at the end, and throws Damage if the rest cannot be had.
  virtual std::size_t read(char* into, std::size_t room) = 0;
};

class Input {
 public:
  // This many zero bytes follow the window, so a scan for digits needs no bound.
  static constexpr std::size_t kPadding = 32;

  explicit Input(std::unique_ptr<Source> source) : source_(std::move(source)) {}

  [[nodiscard]] std::string_view window() const { return {buffer_.data() + begin_, end_ - begin_}; }
  void consume(std::size_t bytes) { begin_ += bytes; }
  // Widens the window to at least `bytes`, which moves it. False if the stream ends first.
  bool fill(std::size_t bytes) { return end_ - begin_ >= bytes || refill(bytes); }
  // The window, after trying to fill it.
  std::string_view peek(std::size_t bytes) {
    fill(bytes);
    return window();
  }

  [[nodiscard]] std::uint64_t offset() const { return dropped_ + begin_; }
  // Whether the window reaches the end of the stream.
  [[nodiscard]] bool ended() const { return ended_; }
  // Why the stream ended early; empty if it did not.
  [[nodiscard]] const std::string& trouble() const { return trouble_; }

 private:
  bool refill(std::size_t bytes);

  std::unique_ptr<Source> source_;
  std::string buffer_ = std::string(kPadding, '\0');
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
  std::uint64_t dropped_ = 0;
  bool ended_ = false;
  std::string trouble_;
};

// These undo gzip, zstd and UTF-16.
Input open_input(const std::string& path, const ProgressHook& progress);
Input open_bytes(std::string_view bytes);

}  // namespace dragnet::report
