#include "runtime/profile/names.hpp"

#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <cxxabi.h>

#include <cstdlib>
#include <filesystem>
#include <memory>
#include <vector>

namespace dragnet::runtime {
namespace {

// Drops everything in brackets of the given kinds, and the brackets.
std::string without_brackets(std::string_view name, std::string_view opening,
                             std::string_view closing) {
  std::string kept;
  int depth = 0;
  for (const char c : name) {
    if (opening.find(c) != opening.npos) {
      ++depth;
    } else if (depth > 0 && closing.find(c) != closing.npos) {
      --depth;
    } else if (depth == 0) {
      kept += c;
    }
  }
  return kept;
}

}  // namespace

std::string type_name(const std::type_info& type) {
  const std::unique_ptr<char, decltype(&std::free)> demangled(
      abi::__cxa_demangle(type.name(), nullptr, nullptr, nullptr), &std::free);
  return absl::StrReplaceAll(
      demangled ? demangled.get() : type.name(),
      {{"(anonymous namespace)::", ""}, {"dragnet::", ""}, {", ", ","}, {" >", ">"}});
}

std::string label_of(const detail::Where& where) {
  if (where.source.label != nullptr) return where.source.label;
  // The scope is a lambda's type: `f<T>(long)::{lambda()#1}` from GCC, `f<T>(long)::$_0` from
  // Clang. The brackets in an operator's name do not pair up.
  const std::string scope =
      absl::StrReplaceAll(type_name(*where.scope), {{"operator<=>", "operator"},
                                                    {"operator<<", "operator"},
                                                    {"operator<", "operator"},
                                                    {"operator>>", "operator"},
                                                    {"operator>", "operator"},
                                                    {"operator->", "operator"}});
  const std::vector<std::string> parts =
      absl::StrSplit(without_brackets(scope, "<({[", ">)}]"), "::");
  for (auto part = parts.rbegin(); part != parts.rend(); ++part) {
    std::string name = part->substr(0, part->find(' '));  // a qualifier may follow
    const bool is_lambda = name.empty() || name[0] == '$' || name == "operator";
    if (!is_lambda) return name;
  }
  return "CAF";
}

std::string module_of(const detail::Where& where) {
  if (where.source.file == nullptr) return "SYSTEM";
  return std::filesystem::path(where.source.file).stem();
}

std::string location_of(const detail::Where& where) {
  if (where.source.file == nullptr) return "";
  return where.source.file + (":" + std::to_string(where.source.line));
}

std::string pointee_name(const std::type_info& pointer) {
  std::string name = type_name(pointer);
  if (name.ends_with('*')) return name.erase(name.size() - 1);
  return "->" + name.substr(0, name.find(" (*)"));
}

std::string without_template_arguments(std::string_view name) {
  return without_brackets(name, "<", ">");
}

std::string without_scope(std::string_view name) {
  const std::size_t scope = name.rfind("::");
  return std::string(scope == name.npos ? name : name.substr(scope + 2));
}

}  // namespace dragnet::runtime
