#pragma once

#include <string_view>

namespace dragnet::test {

// Reads any bytes as a profile, and takes what comes of it through every view, output, diff and
// check. A refusal is fine; aborts if the figures disagree with one another.
void exercise(std::string_view bytes);

}  // namespace dragnet::test
