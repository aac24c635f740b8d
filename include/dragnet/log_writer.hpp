#pragma once

#include <string_view>
#include <system_error>

namespace dragnet {

// Where a log's bytes go. It is destroyed when the log ends. Calls come one at a time, from any
// thread, and must not use the profiler or the heap that it watches.
class LogWriter {
 public:
  virtual ~LogWriter() = default;

  // Takes all the bytes, or says why not. After an error it is not called again.
  virtual std::error_code write(std::string_view bytes) noexcept = 0;
};

}  // namespace dragnet
