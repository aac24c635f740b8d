// What the user asked to see.
#pragma once

#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "hp2report/model/grouping.hpp"
#include "hp2report/model/view.hpp"

namespace dragnet::report {

enum class Order : std::uint8_t { size, stddev, name, number, gradient, peak, waste };

struct MarkerFilter {
  bool markers = true;
  bool messages = false;
  std::vector<std::string> include;
  std::vector<std::string> exclude;
};

struct Selection {
  std::optional<View> view;        // the run's own breakdown if not given
  std::optional<StateSet> states;  // the run's own biography filter if not given
  GroupingOptions grouping;
  double from = 0;  // seconds
  double to = std::numeric_limits<double>::infinity();

  std::size_t bands = 15;  // 0 for all
  std::optional<Order> order;
  bool reverse = false;
  std::optional<double> y_axis;  // bytes at the top of a chart
  MarkerFilter markers;

  [[nodiscard]] bool covers(double time) const { return from <= time && time <= to; }
};

}  // namespace dragnet::report
