#pragma once

#include <string>
#include <string_view>

#include "hp2report/model/event_spool.hpp"

namespace dragnet::report {

// Appends an event's name and fields. One that is not known shows `description` and its bytes.
void describe_event(const RawEvent& event, std::string_view description, std::string& text);

}  // namespace dragnet::report
