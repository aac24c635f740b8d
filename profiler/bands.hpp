// Groups cells into the bands of the one breakdown that GHC's formats can carry.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <limits>
#include <string>
#include <vector>

#include "profiler/catalogue.hpp"
#include "profiler/format/rows.hpp"
#include "profiler/selection.hpp"

namespace dragnet::profiler {

struct Band {
  std::string label;
  std::string hp_label;             // the label as one word, which is what hp2ps reads
  std::vector<CostCentreId> stack;  // under -hc, innermost first
  std::int64_t bytes = 0;           // in the sample being made
};

class Bands {
 public:
  Bands(const Catalogue& catalogue, const Selection& selection, const Settings& settings);

  // Each makes a sample, in which a band of no bytes is absent. `sweep` may be null.
  const std::vector<Band>& sample(const std::vector<format::CensusRow>& rows,
                                  const format::RevisionSweep* sweep);
  const std::vector<Band>& sample(const std::vector<format::RetainerRow>& rows);

 private:
  using BandId = std::uint32_t;
  static constexpr BandId kNone = std::numeric_limits<BandId>::max();

  void begin_sample();
  void add(BandId band, const format::Biography& whole);
  BandId band_of_cell(CellId id);
  BandId band_of_set(RetainerSetId set);
  [[nodiscard]] std::string stack_label(StackId stack) const;
  BandId named(const std::string& label);

  const Catalogue& catalogue_;
  const Selection& selection_;
  const Settings& settings_;
  std::vector<Band> bands_;
  absl::flat_hash_map<std::string, BandId> by_label_;
  std::vector<BandId> by_cell_;
  absl::flat_hash_map<RetainerSetId, BandId> by_set_;
};

}  // namespace dragnet::profiler
