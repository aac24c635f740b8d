// One reader per format. Each fills the profile with all that precedes any damage.
#pragma once

#include "hp2report/model/profile.hpp"
#include "hp2report/read/input.hpp"

namespace dragnet::report {

void read_eventlog(Input& input, Profile& profile);
void read_hp(Input& input, Profile& profile);
void read_prof_text(Input& input, Profile& profile);
void read_prof_json(Input& input, Profile& profile);

// Tells the format by the first bytes, and skips a byte order mark. Refuses anything else.
FileFormat detect_format(Input& input);

}  // namespace dragnet::report
