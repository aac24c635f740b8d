// The IPE map: from the address of an info table to its place in the source.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace dragnet {

struct Provenance {
  std::string table_name;
  unsigned closure_type = 0;  // see closure_type.hpp
  std::string type;
  std::string label;
  std::string module;
  std::string location;

  bool operator==(const Provenance&) const = default;
};

// Records that a compiler emits for one module. The runtime's own sites register themselves.
struct IpeBatch {
  std::span<const std::uint64_t> addresses;
  // For each address, the six fields of Provenance as text, each ending in a NUL.
  std::string_view text;
  // Makes that text when it is first needed. `unpack_zstd` serves a `text` that is a zstd frame.
  std::string (*unpack)(const IpeBatch&) = nullptr;

  IpeBatch* next = nullptr;  // the map's own
};

std::string unpack_zstd(const IpeBatch& batch);

// Only queues the batch, which must stay as it is for good: a shared object that holds one is
// never unloaded. Safe from any thread and from static initialisers.
void register_ipe(IpeBatch& batch) noexcept;

// The first look-up after a registration indexes it. Of two records for an address the later wins.
std::optional<Provenance> lookup_ipe(std::uint64_t address);

// Appends a record in the form of `IpeBatch::text`.
void append_ipe_text(std::string& text, const Provenance& record);

}  // namespace dragnet
