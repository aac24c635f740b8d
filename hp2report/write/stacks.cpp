// Folded stacks, and pprof's profile.proto.
#define ZLIB_CONST
#include <absl/container/flat_hash_map.h>
#include <absl/strings/str_replace.h>
#include <zlib.h>

#include <algorithm>
#include <new>
#include <protozero/pbf_writer.hpp>

#include "hp2report/base/text.hpp"
#include "hp2report/write/exports.hpp"
#include "hp2report/write/flame.hpp"

namespace dragnet::report {
namespace {

// The frames of a node, innermost first.
std::vector<Index> frames_of(const Flame& flame, Index node) {
  std::vector<Index> frames;
  for (; node != kNone; node = flame.nodes[node].parent) frames.push_back(flame.nodes[node].frame);
  return frames;
}

std::string gzipped(std::string_view bytes) {
  z_stream stream{};
  if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, 16 + MAX_WBITS, 8, Z_DEFAULT_STRATEGY) !=
      Z_OK)
    throw std::bad_alloc();
  std::string packed(deflateBound(&stream, bytes.size()), '\0');
  stream.next_in = reinterpret_cast<const Bytef*>(bytes.data());
  stream.avail_in = static_cast<uInt>(bytes.size());
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = static_cast<uInt>(packed.size());
  const int status = deflate(&stream, Z_FINISH);
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  if (status != Z_STREAM_END) throw std::bad_alloc();
  return packed;
}

// The numbers are those of profile.proto's fields.
class PprofEncoder {
 public:
  explicit PprofEncoder(const Flame& flame) : flame_(flame), used_(flame.frames.size()) {
    intern("");
  }

  std::string encode(const Report& report, const FlameMeasure& first) && {
    for (const FlameMeasure& measure : flame_.measures) {
      const std::int64_t type = intern(measure.pprof_type);
      const std::int64_t unit = intern(measure.unit);
      protozero::pbf_writer value_type(profile_, 1);
      value_type.add_int64(1, type);
      value_type.add_int64(2, unit);
    }
    for (Index node = 0; node < flame_.nodes.size(); ++node) add_sample(node);
    add_mapping(report.profile.job.substr(0, report.profile.job.find(' ')));
    for (Index frame = 0; frame < used_.size(); ++frame) {
      if (used_[frame]) add_frame(frame);
    }
    profile_.add_int64(10, static_cast<std::int64_t>(std::min(report.profile.end_time, 9e9) * 1e9));
    profile_.add_int64(14, intern(first.pprof_type));
    return std::move(bytes_);
  }

 private:
  std::int64_t intern(std::string_view text) {
    const auto [entry, fresh] = strings_.try_emplace(printable(text), strings_.size());
    if (fresh) profile_.add_string(6, entry->first);
    return entry->second;
  }

  void add_sample(Index node) {
    std::vector<std::int64_t> values;
    for (const FlameMeasure& measure : flame_.measures) values.push_back(measure.own[node]);
    if (std::ranges::max(values) == 0) return;
    std::vector<Index> ids = frames_of(flame_, node);
    for (Index& id : ids) used_[id++] = true;
    protozero::pbf_writer sample(profile_, 2);
    sample.add_packed_uint32(1, ids.begin(), ids.end());
    sample.add_packed_int64(2, values.begin(), values.end());
  }

  // It says that the names are final, so pprof looks for no binary.
  void add_mapping(std::string_view program) {
    const std::int64_t file = intern(program);
    protozero::pbf_writer mapping(profile_, 3);
    mapping.add_uint64(1, 1);
    mapping.add_int64(5, file);
    for (const protozero::pbf_tag_type has_names : {7, 8, 9}) mapping.add_bool(has_names, true);
  }

  void add_frame(Index frame) {
    const CostCentre& centre = flame_.frames[frame];
    const SourceLine place = source_line(centre.location);
    const std::int64_t name = intern(centre.label);
    const std::int64_t file = intern(place.file.empty() ? centre.module : place.file);
    {
      protozero::pbf_writer function(profile_, 5);
      function.add_uint64(1, frame + 1);
      function.add_int64(2, name);
      function.add_int64(4, file);
    }
    protozero::pbf_writer location(profile_, 4);
    location.add_uint64(1, frame + 1);
    location.add_uint64(2, 1);
    protozero::pbf_writer line(location, 4);
    line.add_uint64(1, frame + 1);
    line.add_int64(2, place.line);
  }

  const Flame& flame_;
  std::vector<bool> used_;
  std::string bytes_;
  protozero::pbf_writer profile_{bytes_};
  absl::flat_hash_map<std::string, std::int64_t> strings_;
};

}  // namespace

void write_folded(const Report& report, std::string_view measure, Output& out) {
  const Flame flame = make_flame(report);
  const std::vector<std::int64_t>& own = flame.measure(measure).own;
  std::vector<std::string> names;
  for (const CostCentre& frame : flame.frames)
    names.push_back(absl::StrReplaceAll(printable(frame.label), {{";", ","}}));
  for (Index node = 0; node < own.size(); ++node) {
    if (own[node] == 0) continue;
    const std::vector<Index> frames = frames_of(flame, node);
    for (std::size_t depth = frames.size(); depth-- > 0;) {
      out.write(names[frames[depth]]);
      out.write(depth > 0 ? ";" : " ");
    }
    out.print("{}\n", own[node]);
  }
}

void write_pprof(const Report& report, std::string_view measure, Output& out) {
  const Flame flame = make_flame(report);
  out.write(gzipped(PprofEncoder(flame).encode(report, flame.measure(measure))));
}

}  // namespace dragnet::report
