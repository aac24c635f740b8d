// The page's data, which `src/data/archive.ts` opens.
//
// Long lists go into columns of bytes. After the columns come a NUL and the contents, as JSON in
// which a small object stands for each column. The whole is packed with zstd and spelt in base64,
// so nothing that a profile says can ever be taken for markup.
#pragma once

#include <bit>
#include <cstdint>
#include <functional>
#include <nlohmann/json.hpp>
#include <protozero/buffer_string.hpp>
#include <protozero/varint.hpp>
#include <string>
#include <string_view>

#include "hp2report/base/text.hpp"
#include "hp2report/model/profile.hpp"

namespace dragnet::report::page {

using Json = nlohmann::json;

// Each way to add a column takes rows, and what to store of a row. It returns the column's object.
class Archive {
 public:
  template <class Rows, class Field = std::identity>
  Json integers(const Rows& rows, Field field = {}) {
    return column("integers", rows, [&](const auto& row) {
      const auto value = static_cast<std::int64_t>(std::invoke(field, row));
      protozero::add_varint_to_buffer(&bytes_, protozero::encode_zigzag64(value));
    });
  }

  // `kNone` becomes -1.
  template <class Rows, class Field = std::identity>
  Json indices(const Rows& rows, Field field = {}) {
    return integers(rows, [&](const auto& row) {
      const Index index = std::invoke(field, row);
      return index == kNone ? -1 : std::int64_t{index};
    });
  }

  template <class Rows, class Field = std::identity>
  Json reals(const Rows& rows, Field field = {}) {
    static_assert(std::endian::native == std::endian::little, "as browsers are");
    return column("reals", rows, [&](const auto& row) {
      const double value = std::invoke(field, row);
      bytes_.append(reinterpret_cast<const char*>(&value), sizeof value);
    });
  }

  template <class Rows, class Field = std::identity>
  Json texts(const Rows& rows, Field field = {}) {
    return column("texts", rows, [&](const auto& row) {
      bytes_.append(printable(std::invoke(field, row))).push_back('\n');
    });
  }

  Json bytes(std::string_view raw);

  std::string seal(const Json& contents) &&;

 private:
  template <class Rows, class Append>
  Json column(std::string_view kind, const Rows& rows, Append append) {
    const std::size_t offset = bytes_.size();
    for (const auto& row : rows) append(row);
    return reference(kind, offset, std::size(rows));
  }
  [[nodiscard]] Json reference(std::string_view kind, std::size_t offset, std::size_t count) const;

  std::string bytes_;
};

}  // namespace dragnet::report::page
