#include "hp2report/page/write/describe.hpp"

namespace dragnet::report::page {
namespace {

template <class Row, class Value>
Json both_sides(const std::vector<Row>& rows, Compared<Value> Row::*field, Archive& archive) {
  const auto side = [&](Value Compared<Value>::*which) {
    const auto value_of = [=](const Row& row) { return row.*field.*which; };
    if constexpr (std::is_same_v<Value, Index>) {
      return archive.indices(rows, value_of);
    } else if constexpr (std::is_integral_v<Value>) {
      return archive.integers(rows, value_of);
    } else {
      return archive.reals(rows, value_of);
    }
  };
  return Json::array({side(&Compared<Value>::before), side(&Compared<Value>::after)});
}

}  // namespace

Json describe_diff(const Diff& diff, Draft& draft) {
  Archive& archive = draft.archive;
  Json described = {{"findings", describe_findings(diff.findings)}};
  if (!diff.bands.empty()) {
    described["bands"] = {{"names", archive.texts(diff.bands, &BandChange::name)},
                          {"locations", archive.texts(diff.bands, &BandChange::location)},
                          {"band", both_sides(diff.bands, &BandChange::band, archive)},
                          {"peak", both_sides(diff.bands, &BandChange::peak_bytes, archive)},
                          {"waste", both_sides(diff.bands, &BandChange::waste, archive)},
                          {"leaks", both_sides(diff.bands, &BandChange::leaks, archive)}};
  }
  if (!diff.costs.empty()) {
    described["costs"] = {{"names", archive.texts(diff.costs, &CostChange::name)},
                          {"locations", archive.texts(diff.costs, &CostChange::location)},
                          {"seconds", both_sides(diff.costs, &CostChange::seconds, archive)},
                          {"allocated", both_sides(diff.costs, &CostChange::allocated, archive)}};
  }
  return described;
}

}  // namespace dragnet::report::page
