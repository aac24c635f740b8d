#include "hp2report/page/write/archive.hpp"

#include <absl/strings/escaping.h>
#include <zstd.h>

#include <memory>

#include "hp2report/base/refusal.hpp"

namespace dragnet::report::page {

Json Archive::reference(std::string_view kind, std::size_t offset, std::size_t count) const {
  return {
      {"$column", kind}, {"offset", offset}, {"size", bytes_.size() - offset}, {"count", count}};
}

Json Archive::bytes(std::string_view raw) {
  const std::size_t offset = bytes_.size();
  bytes_.append(raw);
  return reference("bytes", offset, raw.size());
}

std::string Archive::seal(const Json& contents) && {
  constexpr int kFastestFullLevel = 1;  // the levels below it do no entropy coding
  bytes_.push_back('\0');
  bytes_.append(contents.dump());
  const std::size_t room = ZSTD_compressBound(bytes_.size());
  const auto packed = std::make_unique_for_overwrite<char[]>(room);
  const std::size_t size =
      ZSTD_compress(packed.get(), room, bytes_.data(), bytes_.size(), kFastestFullLevel);
  if (ZSTD_isError(size) != 0) throw Refusal("cannot pack the page: {}", ZSTD_getErrorName(size));
  return absl::Base64Escape({packed.get(), size});
}

}  // namespace dragnet::report::page
