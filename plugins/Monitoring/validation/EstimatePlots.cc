#include "EstimatePlots.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace pixreco::monitoring {
namespace {

constexpr const char* curveColours[] = {"#1f62b0", "#d9660b", "#1b8a5a"};
constexpr double roomForLegend = 1.2;

struct Marker {
  double left, right;
  Estimate estimate;
  const char* colour;
};

std::vector<Marker> markersOf(const Axis& bins, const std::vector<Curve>& curves) {
  std::vector<Marker> markers;
  for (std::size_t i = 0; i < curves.size(); ++i) {
    for (std::uint32_t bin = 0; bin < bins.bins(); ++bin) {
      const std::optional<Estimate> estimate = curves[i].estimateIn(bin);
      if (estimate) markers.push_back({bins.edge(bin), bins.edge(bin + 1), *estimate, curveColours[i]});
    }
  }
  return markers;
}

void fitRanges(const std::vector<Marker>& markers, Range& x, Range& y) {
  x.low = std::ranges::min(markers, {}, &Marker::left).left;
  x.high = std::ranges::max(markers, {}, &Marker::right).right;
  if (y.high > 0) return;

  const auto topOf = [](const Marker& marker) { return marker.estimate.high; };
  const double highest = topOf(std::ranges::max(markers, {}, topOf));
  y.high = highest > 0 ? roomForLegend * highest : 1;
}

}  // namespace

std::string curvePlot(const std::string& title, const Axis& bins, Range x, Range y, const std::vector<Curve>& curves) {
  const std::vector<Marker> markers = markersOf(bins, curves);
  if (markers.empty()) return "";
  fitRanges(markers, x, y);

  Plot plot(title, x, y);
  for (const auto& [left, right, estimate, colour] : markers) {
    const double middle = x.logarithmic ? std::sqrt(left * right) : (left + right) / 2;
    plot.line({{left, estimate.value}, {right, estimate.value}}, colour);
    plot.line({{middle, estimate.low}, {middle, estimate.high}}, colour);
    plot.dot({middle, estimate.value}, colour, fmt::format("{:.3g} to {:.3g}: {:.3g}", left, right, estimate.value));
  }
  for (std::size_t i = 0; i < curves.size(); ++i) plot.addToLegend(curves[i].name, i, curveColours[i]);
  return plot.html();
}

std::string pullPlot(const std::string& title, const HistogramData& pulls) {
  constexpr double shown = 5;
  if (pulls.entries() == 0) return "";

  const Axis& axis = pulls.axes[0];
  const double binWidth = axis.edge(1) - axis.edge(0);
  const double peak = static_cast<double>(pulls.entries()) * binWidth / std::sqrt(2 * std::numbers::pi);
  double highest = peak;
  std::vector<Plot::Point> outline = {{axis.low(), 0}};
  std::vector<Plot::Point> gaussian;
  for (std::uint32_t bin = 0; bin < axis.bins(); ++bin) {
    const auto count = static_cast<double>(pulls.count(bin));
    const double edge = axis.edge(bin);
    highest = std::max(highest, count);
    outline.push_back({edge, count});
    outline.push_back({axis.edge(bin + 1), count});
    gaussian.push_back({edge, peak * std::exp(-edge * edge / 2)});
  }
  outline.push_back({axis.high(), 0});

  Plot plot(title, {axis.title(), -shown, shown}, {"entries a bin", 0, roomForLegend * highest});
  plot.polygon(outline, "#dbe7f5");
  plot.line(outline, curveColours[0]);
  plot.line(gaussian, curveColours[1]);
  const Distribution distribution(pulls);
  if (const std::optional<Estimate> width = distribution.width())
    plot.addToLegend(fmt::format("width {:.2f}, median {:+.2f}", width->value, *distribution.median()), 0,
                     curveColours[0]);
  plot.addToLegend("Gaussian of width 1", 1, curveColours[1]);
  return plot.html();
}

}  // namespace pixreco::monitoring
