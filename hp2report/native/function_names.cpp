#include "hp2report/native/function_names.hpp"

#define HAVE_DECL_BASENAME 1  // or libiberty declares its own
#include <libiberty/demangle.h>

#include <cctype>
#include <cstdlib>
#include <memory>

namespace dragnet::report::native {

namespace {

bool is_word_character(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_';
}

bool drop_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

// Other brackets are part of the path, as in Rust's <T as Trait>::f and m::<impl T>::f.
bool opens_arguments(std::string_view text, bool follows_name) {
  if (text.starts_with("::<")) return !text.starts_with("::<impl ");
  return follows_name && (text[0] == '<' || text[0] == '(' || text.starts_with("[abi:"));
}

// Up to the bracket that closes the first one.
void drop_brackets(std::string_view& text) {
  for (int depth = 0; !text.empty();) {
    if (drop_prefix(text, "->")) continue;
    const char next = text[0];
    text.remove_prefix(1);
    if (next == '<' || next == '(' || next == '[') ++depth;
    if ((next == '>' || next == ')' || next == ']') && --depth <= 0) return;
  }
}

std::string_view take_operator(std::string_view& text) {
  const std::size_t length = text.starts_with("()") || text.starts_with("[]") ? 2
                             : text[0] == '<' ? text.find_first_not_of("<=>")
                                              : text.find_first_of("<(: ", 1);
  const std::string_view symbol = text.substr(0, length);
  text.remove_prefix(symbol.size());
  return symbol;
}

}  // namespace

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
  while (!function.empty()) {
    const bool follows_name = !name.empty() && is_word_character(name.back());
    if (drop_prefix(function, "(anonymous namespace)::") ||
        (name.ends_with("std::") &&
         (drop_prefix(function, "__cxx11::") || drop_prefix(function, "__1::")))) {
      continue;
    }
    if (name.ends_with("operator") && function[0] != ' ' && !is_word_character(function[0])) {
      name += take_operator(function);
      if (function.starts_with('<') || function.starts_with(" <")) drop_brackets(function);
    } else if (opens_arguments(function, follows_name)) {
      drop_brackets(function);
    } else {
      name += function[0];
      function.remove_prefix(1);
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
