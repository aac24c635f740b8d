#include "profiler/bands.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "profiler/output/hp_file.hpp"
#include "profiler/output/text.hpp"

namespace dragnet::profiler {

using format::Breakdown;

Bands::Bands(const Catalogue& catalogue, const Selection& selection, const Settings& settings)
    : catalogue_(catalogue), selection_(selection), settings_(settings) {
  if (settings.breakdown != Breakdown::biography) return;
  for (const char* state : {"VOID", "LAG", "USE", "INHERENT_USE", "DRAG"}) named(state);
}

const std::vector<Band>& Bands::sample(const std::vector<format::CensusRow>& rows,
                                       const format::RevisionSweep* sweep) {
  begin_sample();
  for (const format::CensusRow& row : rows) {
    if (row.holding.live() == 0) continue;
    const format::Revision revision = sweep != nullptr ? sweep->of(row.cell) : format::Revision{};
    add(by_cell_[row.cell], resolve(row.holding, revision, catalogue_.cells()[row.cell].inherent));
  }
  return bands_;
}

const std::vector<Band>& Bands::sample(const std::vector<format::RetainerRow>& rows) {
  begin_sample();
  for (const format::RetainerRow& row : rows) {
    if (by_cell_[row.cell] == kNone) continue;
    const BandId set_band = band_of_set(row.set);
    if (set_band == kNone) continue;
    add(settings_.breakdown == Breakdown::retainer ? set_band : by_cell_[row.cell],
        resolve(row.holding, {}, catalogue_.cells()[row.cell].inherent));
  }
  return bands_;
}

void Bands::begin_sample() {
  while (by_cell_.size() < catalogue_.cells().size()) {
    by_cell_.push_back(band_of_cell(static_cast<CellId>(by_cell_.size())));
  }
  for (Band& band : bands_) band.bytes = 0;
}

void Bands::add(BandId band, const format::Biography& whole) {
  if (band == kNone) return;
  const format::Biography part = selection_.states_of(whole);
  if (settings_.breakdown != Breakdown::biography) {
    bands_[band].bytes += part.live();
    return;
  }
  for (const std::int64_t bytes : {part.void_, part.lag, part.use, part.inherent, part.drag}) {
    bands_[band++].bytes += bytes;
  }
}

// Where the cell does not decide the band, 0 says only that the cell is selected.
Bands::BandId Bands::band_of_cell(CellId id) {
  if (!selection_.has_cell(id)) return kNone;
  const Cell& cell = catalogue_.cells()[id];
  const Site& site = catalogue_.sites()[cell.site];
  switch (settings_.breakdown) {
    case Breakdown::stack: {
      const BandId band = named(stack_label(cell.stack));
      bands_[band].stack = catalogue_.stacks.path(cell.stack);
      return band;
    }
    case Breakdown::module:
      return named(catalogue_.stacks.top(cell.stack).module);
    case Breakdown::description:
      return named(site.description);
    case Breakdown::type:
      return named(site.type);
    case Breakdown::closure_type:
      return named(site.closure_type);
    case Breakdown::site:
      return named(fmt::format("{:#x}", site.address));
    case Breakdown::era:
      return cell.user_era == 0 ? kNone : named(std::to_string(cell.user_era));
    default:
      return 0;
  }
}

Bands::BandId Bands::band_of_set(RetainerSetId set) {
  const auto [known, is_new] = by_set_.try_emplace(set, kNone);
  if (!is_new || !selection_.has_set(set)) return known->second;
  if (settings_.breakdown != Breakdown::retainer) return known->second = 0;
  if (set == RetainerSets::kMany) return known->second = named("MANY");

  const std::string id = fmt::format("({})", set);
  std::string label = id;
  for (const StackId retainer : catalogue_.retainer_sets.members(set)) {
    label += catalogue_.stacks.top(retainer).label + ',';
  }
  label.pop_back();
  // The id is never cut: it alone keeps shortened labels apart.
  const std::size_t length = std::max(settings_.label_length, id.size());
  return known->second = named(std::string(cut_utf8(label, length)));
}

std::string Bands::stack_label(StackId stack) const {
  if (stack == builtin::main) return "MAIN";
  const std::size_t length = settings_.label_length;
  std::string text;
  for (const CostCentreId id : catalogue_.stacks.path(stack)) {
    const CostCentre& centre = catalogue_.stacks.centres()[id];
    if (!text.empty()) text += '/';
    text += centre.label == "CAF" ? centre.module + ".CAF" : centre.label;
    if (text.size() > length) {
      return fmt::format("({}){}...", stack, cut_utf8(text, length > 4 ? length - 4 : 0));
    }
  }
  return fmt::format("({}){}", stack, text);
}

Bands::BandId Bands::named(const std::string& label) {
  const auto [known, is_new] = by_label_.try_emplace(label, bands_.size());
  if (is_new) {
    const std::string text = log_text(label);
    bands_.push_back({text, hp_word(text), {}});
  }
  return known->second;
}

}  // namespace dragnet::profiler
