// A run's filters, applied to cells, retainer sets and biographies.
#pragma once

#include <string_view>

#include "profiler/catalogue.hpp"
#include "profiler/format/biography.hpp"

namespace dragnet::profiler {

class Selection {
 public:
  Selection(const Catalogue& catalogue, const Filters& filters);

  [[nodiscard]] bool has_cell(CellId cell) const;
  [[nodiscard]] bool has_set(RetainerSetId set) const;
  // With the other states zeroed. INHERENT_USE passes no biography filter.
  [[nodiscard]] format::Biography states_of(const format::Biography& whole) const {
    return {whole.lag * states_.lag, whole.use * states_.use, whole.drag * states_.drag,
            whole.void_ * states_.void_, whole.inherent * states_.inherent};
  }

 private:
  const Catalogue& catalogue_;
  const Filters& filters_;
  format::Biography states_;  // 1 for each that is selected
};

}  // namespace dragnet::profiler
