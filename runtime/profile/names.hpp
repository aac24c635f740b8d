// Names for sites and cost centres, taken from what the compiler knew. Nothing is demangled until a
// profile or a backtrace needs it.
#pragma once

#include <string>
#include <typeinfo>

#include "dragnet/detail/site.hpp"

namespace dragnet::runtime {

// The enclosing function, without its namespace, parameters or any lambdas in between.
std::string label_of(const detail::Where& where);
// The file's name without its folder and suffix.
std::string module_of(const detail::Where& where);
std::string location_of(const detail::Where& where);

std::string type_name(const std::type_info& type);
// Of what the pointer type points to. As in GHC, a function is named by its result: `->long`.
std::string pointee_name(const std::type_info& pointer);
// `a::B<C>::D<E>` becomes `a::B::D`.
std::string without_template_arguments(std::string_view name);
std::string without_scope(std::string_view name);

}  // namespace dragnet::runtime
