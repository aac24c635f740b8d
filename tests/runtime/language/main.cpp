#include <gtest/gtest.h>

#include <dragnet/run.hpp>

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  if (GTEST_FLAG_GET(list_tests)) return RUN_ALL_TESTS();
  return dragnet::run(
      argc, argv, [](const dragnet::Arguments&) { return RUN_ALL_TESTS(); }, "-N2 -kc64k");
}
