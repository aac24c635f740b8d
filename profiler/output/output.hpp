#pragma once

#include <memory>
#include <string>

#include "dragnet/log_writer.hpp"
#include "profiler/output/text.hpp"

namespace dragnet::profiler {

// A writer whose failure is told once, and is then no longer the program's concern.
class Output {
 public:
  Output(std::unique_ptr<LogWriter> writer, std::string program, std::string name)
      : writer_(std::move(writer)), program_(std::move(program)), name_(std::move(name)) {}

  void write(std::string_view bytes) {
    if (!writer_ || bytes.empty()) return;
    if (const std::error_code error = writer_->write(bytes)) {
      complain(program_, "cannot write " + name_ + ": " + error.message() +
                             ". The program runs on without it.");
      writer_.reset();
    }
  }

  [[nodiscard]] bool failed() const { return !writer_; }

 private:
  std::unique_ptr<LogWriter> writer_;
  std::string program_;
  std::string name_;
};

}  // namespace dragnet::profiler
