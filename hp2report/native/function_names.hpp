// The spelling of functions' names.
#pragma once

#include <string>
#include <string_view>

namespace dragnet::report::native {

// C++ or Rust, without parameters, hashes or suffixes such as ".cold". Other names stay as they
// are.
std::string demangled(std::string_view symbol);

// Without template arguments and anonymous namespaces: "std::vector::push_back".
std::string shortened(std::string_view function);

// "push_back" and "std::vector", of a shortened name.
std::string_view last_part(std::string_view function);
std::string_view scope_of(std::string_view function);

}  // namespace dragnet::report::native
