// Any bytes as a file: every reader, and the decompressors before them.
#include <cstdint>

#include "tests/hp2report/support/exercise.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  dragnet::test::exercise_in_part({reinterpret_cast<const char*>(data), size});
  return 0;
}
