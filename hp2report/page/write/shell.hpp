#pragma once

#include <string_view>

namespace dragnet::report::page {

// The document with its script and styles, as `bundle.js` built it.
struct Shell {
  std::string_view before_archive;
  std::string_view after_archive;
};

Shell shell();

}  // namespace dragnet::report::page
