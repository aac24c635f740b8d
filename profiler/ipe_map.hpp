// The profiler's side of the IPE map in dragnet/ipe.hpp.
#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include "dragnet/ipe.hpp"

namespace dragnet::profiler {

// Hands out each registered record once, in the order of registration, and builds no index.
class IpeCursor {
 public:
  // `fields` is one record of `IpeBatch::text`.
  using Visit = std::function<void(std::uint64_t address, std::string_view fields)>;

  void visit_new(const Visit& visit);

 private:
  const IpeBatch* seen_ = nullptr;
};

Provenance parse_ipe_text(std::string_view fields);

}  // namespace dragnet::profiler
