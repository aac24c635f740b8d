#pragma once

#include <memory>
#include <string>

#include "dragnet/log_writer.hpp"

namespace dragnet::profiler {

// Raises neither SIGPIPE nor SIGXFSZ, which would end the program, and leaves errno alone.
std::error_code write_all(int descriptor, std::string_view bytes) noexcept;

class FileWriter final : public LogWriter {
 public:
  // Moving a descriptor up takes milliseconds once there are threads, so a brief one stays put.
  enum class Stay : std::uint8_t { lasting, brief };

  // A file that cannot be made is reported by the first write.
  static std::unique_ptr<FileWriter> create(const std::string& path, Stay stay = Stay::lasting);
  static std::unique_ptr<FileWriter> temporary();

  explicit FileWriter(int descriptor, Stay stay = Stay::lasting);
  ~FileWriter() override;
  FileWriter(const FileWriter&) = delete;
  FileWriter& operator=(const FileWriter&) = delete;

  std::error_code write(std::string_view bytes) noexcept override;
  [[nodiscard]] int descriptor() const { return descriptor_; }

 private:
  [[nodiscard]] bool still_ours() const;

  int descriptor_;
  std::error_code open_error_;
  std::uint64_t device_ = 0;
  std::uint64_t inode_ = 0;
};

}  // namespace dragnet::profiler
