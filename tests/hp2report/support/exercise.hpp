#pragma once

#include <string_view>

namespace dragnet::test {

// Reads any bytes as a profile, and takes what comes of it through every view, output, diff and
// check. A refusal is fine; aborts if the figures disagree with one another.
void exercise(std::string_view bytes);

// Only one of those steps, chosen by the input's size, so that a fuzzer tries more inputs.
void exercise_in_part(std::string_view bytes);

}  // namespace dragnet::test
