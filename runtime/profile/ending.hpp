#pragma once

namespace dragnet::runtime {

// Takes the last census and writes every report. Any thread may call it; only the first call
// counts.
void complete_profile();

// In a forked child, whose parent goes on writing the files.
void disown_profile();

}  // namespace dragnet::runtime
