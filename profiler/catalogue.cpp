#include "profiler/catalogue.hpp"

#include "profiler/intern.hpp"

namespace dragnet::profiler {

SiteId Catalogue::intern(const Site& site) {
  return intern_in(site_ids_, site.address, sites_, site, "allocation sites");
}

CellId Catalogue::intern(const Cell& cell) {
  return intern_in(cell_ids_, {cell.stack, cell.site, cell.user_era, cell.inherent}, cells_, cell,
                   "combinations of stack, site and era", max_cells_);
}

}  // namespace dragnet::profiler
