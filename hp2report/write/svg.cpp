// The heap as a stacked area chart.
#include <absl/strings/str_replace.h>

#include <algorithm>
#include <cmath>

#include "hp2report/analysis/findings.hpp"
#include "hp2report/base/text.hpp"
#include "hp2report/model/playback.hpp"
#include "hp2report/write/exports.hpp"

namespace dragnet::report {
namespace {

// Paul Tol's muted and light schemes, which colour-blind readers can tell apart.
constexpr std::array kBandColours = {"#332288", "#88CCEE", "#44AA99", "#117733", "#999933",
                                     "#DDCC77", "#CC6677", "#882255", "#AA4499", "#77AADD",
                                     "#EE8866", "#BBCC33", "#FFAABB", "#44BB99", "#AAAA00"};
constexpr const char* kOtherColour = "#DDDDDD";

std::string xml_text(std::string_view text, std::size_t columns) {
  return absl::StrReplaceAll(keep_start(printable(text), columns),
                             {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}});
}

// 1, 2 or 5 times a power of ten, for about five ticks.
double tick_step(double range) {
  const double power = std::pow(10, std::floor(std::log10(range / 5)));
  const double wanted = range / 5 / power;
  return power * (wanted > 5 ? 10 : wanted > 2 ? 5 : wanted > 1 ? 2 : 1);
}

class SvgChart {
 public:
  SvgChart(const Report& report, Output& out)
      : report_(report), heap_(heap_for(report, "a chart")), out_(out) {
    constexpr std::size_t kMostPoints = 200'000;
    columns_ =
        bucket_peaks(report.profile, heap_,
                     std::clamp<std::size_t>(kMostPoints / (heap_.top.size() + 1), 20, kPlotWidth));
    if (!columns_.empty()) {
      start_ = time_at(0);
      length_ = std::max(time_at(columns_.size() - 1) - start_, 1e-6);
    }
    top_ = report.selection.y_axis.value_or(
        std::max(10.0, 1.05 * static_cast<double>(heap_.peak_bytes)));
  }

  void write() {
    const std::size_t height =
        std::max<std::size_t>(kTop + kPlotHeight + 50, kTop + kKeyRow * (heap_.top.size() + 2));
    out_.print(
        R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {0} {1}" width="{0}" height="{1}" font-family="sans-serif" font-size="12" fill="#222">)"
        "\n<title>{2}</title>\n"
        R"(<rect width="100%" height="100%" fill="#fff"/>)"
        "\n"
        R"(<text x="{3}" y="24" font-size="16" font-weight="bold">{2}</text>)"
        "\n"
        R"(<text x="{3}" y="44" fill="#555">Live bytes by {4}{5}. Peak {6} at {7}.{8}</text>)"
        "\n",
        kLeft + kPlotWidth + kKeyWidth, height,
        xml_text(report_.profile.job.empty() ? report_.profile.path : report_.profile.job, 110),
        kLeft, name_of(heap_.grouping.view),
        heap_.states.is_all() ? "" : ", only " + heap_.states.names(),
        show_bytes(static_cast<double>(heap_.peak_bytes)), show_seconds(heap_.peak_time),
        report_.profile.truncated() ? " The file was read in part." : "");
    write_axes();
    write_bands();
    write_markers();
    out_.write("</svg>\n");
  }

 private:
  static constexpr std::size_t kLeft = 70;
  static constexpr std::size_t kTop = 60;
  static constexpr std::size_t kPlotWidth = 720;
  static constexpr std::size_t kPlotHeight = 400;
  static constexpr std::size_t kKeyWidth = 430;
  static constexpr std::size_t kKeyRow = 22;

  [[nodiscard]] double time_at(std::size_t column) const {
    return heap_.time_of(report_.profile, columns_[column]);
  }
  [[nodiscard]] double x_of(double time) const {
    return kLeft + (time - start_) / length_ * kPlotWidth;
  }
  [[nodiscard]] double y_of(double bytes) const {
    return kTop + kPlotHeight * (1 - std::min(1.0, bytes / top_));
  }

  void write_axes() {
    constexpr int kMostTicks = 12;
    for (int tick = 0; tick < kMostTicks; ++tick) {
      const double bytes = tick * tick_step(top_);
      if (bytes > top_) break;
      out_.print(
          R"(<path d="M{0},{1:.1f}h{2}" stroke="#e4e4e4"/><text x="{3}" y="{1:.1f}" dy="4" text-anchor="end">{4}</text>)"
          "\n",
          kLeft, y_of(bytes), kPlotWidth, kLeft - 6, show_bytes(bytes));
    }
    const double step = tick_step(length_);
    for (int tick = 0; tick < kMostTicks; ++tick) {
      const double time = (std::ceil(start_ / step) + tick) * step;
      if (time > start_ + length_) break;
      out_.print(
          R"(<path d="M{0:.1f},{1}v5" stroke="#555"/><text x="{0:.1f}" y="{2}" text-anchor="middle">{3:g} s</text>)"
          "\n",
          x_of(time), kTop + kPlotHeight, kTop + kPlotHeight + 20, time);
    }
  }

  // The top edge of each band at each column; the last is OTHER's.
  [[nodiscard]] std::vector<std::vector<double>> stack_bands() const {
    std::vector<std::vector<double>> edges(heap_.top.size() + 1);
    BandPlayback playback(report_.profile, heap_.grouping, heap_.states);
    for (const std::size_t at : columns_) {
      playback.advance_to(heap_.first + at);
      std::int64_t below = 0;
      for (std::size_t layer = 0; layer < heap_.top.size(); ++layer)
        edges[layer].push_back(static_cast<double>(below += playback.live(heap_.top[layer])));
      edges.back().push_back(static_cast<double>(heap_.totals[at]));
    }
    return edges;
  }

  // From the top down, each filled to the axis and partly covered by the next.
  void write_bands() {
    if (columns_.empty()) return;
    const std::vector<std::vector<double>> edges = stack_bands();
    const std::size_t others = heap_.present.size() - heap_.top.size();
    std::size_t key_y = kTop;
    for (std::size_t layer = heap_.top.size() + (others > 0 ? 1 : 0); layer-- > 0;
         key_y += kKeyRow) {
      const bool other = layer == heap_.top.size();
      const Band* band = other ? nullptr : &heap_.grouping.bands[heap_.top[layer]];
      const std::string name = other
                                   ? fmt::format("OTHER ({})", show_count(others, "band", "bands"))
                                   : mention(band->name, band->location);
      const char* colour = other ? kOtherColour : kBandColours[layer % kBandColours.size()];
      out_.print(R"(<path fill="{}" d="M{},{})", colour, kLeft, kTop + kPlotHeight);
      for (std::size_t column = 0; column < columns_.size(); ++column)
        out_.print("L{:.1f},{:.1f}", x_of(time_at(column)), y_of(edges[layer][column]));
      out_.print(R"(H{}V{}Z"><title>{}</title></path>)"
                 "\n",
                 kLeft + kPlotWidth, kTop + kPlotHeight, xml_text(name, 200));
      out_.print(
          R"(<rect x="{}" y="{}" width="14" height="14" fill="{}"/><text x="{}" y="{}">{}</text>)"
          "\n",
          kLeft + kPlotWidth + 20, key_y, colour, kLeft + kPlotWidth + 40, key_y + 11,
          xml_text(name, 56));
    }
  }

  void write_markers() {
    double free_from = 0;
    for (const Marker& marker : report_.markers) {
      if (marker.time < start_ || marker.time > start_ + length_) continue;
      const double x = x_of(marker.time);
      out_.print(
          R"(<path d="M{:.1f},{}v{}" stroke="#555" stroke-dasharray="3 3"><title>{}</title></path>)"
          "\n",
          x, kTop, kPlotHeight, xml_text(marker.text, 200));
      if (x < free_from) continue;
      free_from = x + 14;
      out_.print(
          R"svg(<text transform="translate({:.1f},{}) rotate(90)" font-size="10">{}</text>)svg"
          "\n",
          x + 3, kTop + 2, xml_text(marker.text, 40));
    }
  }

  const Report& report_;
  const HeapAnalysis& heap_;
  Output& out_;
  std::vector<std::size_t> columns_;
  double start_ = 0;
  double length_ = 1;
  double top_ = 1;
};

}  // namespace

void write_svg(const Report& report, Output& out) { SvgChart(report, out).write(); }

}  // namespace dragnet::report
