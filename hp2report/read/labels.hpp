#pragma once

#include <string_view>

#include "hp2report/model/profile.hpp"
#include "hp2report/read/definitions.hpp"

namespace dragnet::report {

// Notes one of the run's filters: the letter after -h, and its comma list.
void note_filter(Profile& profile, char letter, std::string_view list);

// Gives GHC's cells the attributes that their labels spell. If the file did not state its
// breakdown, the labels tell it.
void interpret_labels(Profile& profile, Definitions& definitions);

}  // namespace dragnet::report
