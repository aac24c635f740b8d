#include "hp2report/native/plumbing.hpp"

#include <algorithm>
#include <cctype>
#include <string>

#include "hp2report/native/function_names.hpp"

namespace dragnet::report::native {
namespace {

using Words = std::initializer_list<std::string_view>;

bool starts_with_any(std::string_view text, Words words) {
  return std::ranges::any_of(words, [&](std::string_view word) { return text.starts_with(word); });
}

bool holds_any(std::string_view text, Words words) {
  return std::ranges::any_of(words,
                             [&](std::string_view word) { return text.find(word) != text.npos; });
}

bool is_in_standard_scope(std::string_view function) {
  const Words scopes = {"std::",
                        "__gnu_cxx::",
                        "absl::",
                        "boost::container::",
                        "boost::unordered",
                        "core::",
                        "alloc::",
                        "hashbrown::",
                        "__rust",
                        "__rdl_",
                        "operator new",
                        "llvm::SmallVector",
                        "llvm::DenseMap",
                        "llvm::StringMap",
                        "llvm::SmallPtrSet"};
  if (!function.starts_with('<')) return starts_with_any(function, scopes);
  // Rust's <Type as Trait>::method belongs to the type, unless that is a parameter or built in.
  const std::string_view type = function.substr(1, function.find_first_of(" >") - 1);
  const std::size_t trait = function.find(" as ");
  const bool has_path = type.find("::") != type.npos || trait == function.npos;
  return starts_with_any(has_path ? type : function.substr(trait + 4), scopes);
}

// By its name alone. The user's own `allocate_buffers` must not match, so only a system's binaries
// are judged by words. Elsewhere a wrapper needs a prefix that is known.
bool is_wrapper(std::string_view function, const Module& module) {
  std::string name(last_part(function));
  std::ranges::transform(name, name.begin(), [](unsigned char c) { return std::tolower(c); });
  if (name.starts_with("operator new")) return true;
  const bool is_known = starts_with_any(
      function, {"sqlite3", "Py", "_Py", "pymalloc_", "luaM_", "l_alloc", "g_", "CRYPTO_", "av_",
                 "ngx_", "apr_", "ruby_x", "Perl_safesys", "llvm::safe_", "llvm::allocate_buffer"});
  if (starts_with_any(name, {"xmalloc", "xcalloc", "xrealloc", "xstrdup", "xstrndup", "xmemdup",
                             "zmalloc", "zcalloc", "zrealloc", "ztrymalloc", "ztryrealloc"})) {
    return true;
  }
  if (!is_known && !starts_with_any(module.path, {"/usr/lib", "/usr/bin/", "/usr/sbin/", "/lib"})) {
    return false;
  }
  return name.ends_with("alloc") || name == "allocate" || name.starts_with("allocate_buffer") ||
         holds_any(name, {"malloc", "calloc", "realloc", "memalign", "strdup", "strndup"}) ||
         holds_any(scope_of(function), {"Allocator"});
}

}  // namespace

bool is_runtime_library(const Module& module) {
  return starts_with_any(module.name, {"libc.so", "libm.so", "ld-linux", "libstdc++.so",
                                       "libc++.so", "libc++abi.so", "libgcc_s.so", "libstd-"});
}

bool is_plumbing(std::string_view function, std::string_view file, const Module& module) {
  if (is_runtime_library(module) || function == "_start") return true;
  if (holds_any(file, {"/include/c++/"}) || starts_with_any(file, {"/rustc/", "/rust/deps/"})) {
    return true;
  }
  // A C++ program may have a namespace `core` or `alloc` of its own.
  const bool is_not_rust = !file.empty() && !file.ends_with(".rs");
  if (is_not_rust && starts_with_any(function, {"core::", "alloc::"})) return false;
  return is_in_standard_scope(function) || is_wrapper(function, module);
}

}  // namespace dragnet::report::native
