#include "hp2report/native/function_names.hpp"

#define HAVE_DECL_BASENAME 1  // or libiberty declares its own
#include <libiberty/demangle.h>

#include <cctype>
#include <cstdlib>
#include <memory>

namespace dragnet::report::native {

std::string demangled(std::string_view symbol) {
  std::string name(symbol.substr(0, symbol.find('@')));
  // Rust's older names have dots of their own.
  for (const char* suffix : {".llvm.", ".cold", ".part.", ".isra.", ".constprop.", ".lto_priv."}) {
    name = name.substr(0, name.find(suffix));
  }
  // This style tries Rust first, whose older names are also valid C++ ones.
  const std::unique_ptr<char, void (*)(void*)> text(cplus_demangle(name.c_str(), DMGL_AUTO),
                                                    std::free);
  return text ? text.get() : name;
}

std::string shortened(std::string_view function) {
  std::string name;
  int depth = 0;  // in brackets that are dropped
  for (std::size_t at = 0; at < function.size(); ++at) {
    const std::string_view rest = function.substr(at);
    const char next = rest[0];
    if (rest.starts_with("->")) {
      if (depth == 0) name += "->";
      ++at;
    } else if (depth > 0) {
      depth += next == '<' || next == '(' || next == '[' ? 1 : 0;
      depth -= next == '>' || next == ')' || next == ']' ? 1 : 0;
    } else if (constexpr std::string_view kNoScope = "(anonymous namespace)::";
               rest.starts_with(kNoScope)) {
      at += kNoScope.size() - 1;
    } else if (name.ends_with("operator") && next != ' ' && std::ispunct(next) != 0 &&
               next != '_') {
      const std::size_t length = rest.starts_with("()") || rest.starts_with("[]")
                                     ? 2
                                     : std::max<std::size_t>(1, rest.find_first_not_of("<=>"));
      name += rest.substr(0, length);
      at += std::min(length, rest.size()) - 1;
    } else if (rest.starts_with("::<") && !rest.starts_with("::<impl ")) {
      depth = 1;  // Rust's f::<T>
      at += 2;
    } else {
      // After anything but a name, a bracket is part of the path: Rust's <T as Trait>::f.
      const bool follows_name =
          !name.empty() && (std::isalnum(static_cast<unsigned char>(name.back())) != 0 ||
                            name.back() == '_' || name.back() == ')');
      if (follows_name && (next == '<' || next == '(' || rest.starts_with("[abi:"))) {
        depth = 1;
      } else {
        name += next;
      }
    }
  }
  return name;
}

std::string_view last_part(std::string_view function) {
  const std::size_t colons = function.rfind("::");
  return colons == function.npos ? function : function.substr(colons + 2);
}

std::string_view scope_of(std::string_view function) {
  const std::size_t colons = function.rfind("::");
  return colons == function.npos ? std::string_view() : function.substr(0, colons);
}

}  // namespace dragnet::report::native
