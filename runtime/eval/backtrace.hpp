#pragma once

#include <span>
#include <string>

#include "runtime/process.hpp"

namespace dragnet::runtime {

// A line for each frame that has a place in the source, innermost first. A run of the same few
// frames is folded, so that a chain of a million thunks is one line.
std::string describe_frames(std::span<const InfoId> frames);
std::string describe_frames(const Frame* top);

// Its message, or else the name of its type.
std::string describe_exception(const std::exception_ptr& exception);

}  // namespace dragnet::runtime
