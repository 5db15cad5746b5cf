#include "DetectorPlots.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace pixreco::monitoring {
namespace {

using Outline = std::array<Plot::Point, 4>;

constexpr double pi = std::numbers::pi;

/// Seen along the beam, or unrolled in z and azimuth.
Outline outlineOf(const Layout& layout, std::size_t module, bool alongBeam) {
  const float* centre = layout.geometry.modules()[module].position;
  const double middle = std::atan2(centre[1], centre[0]);
  Outline outline;
  std::ranges::transform(layout.corners(module), outline.begin(), [&](const auto& corner) {
    const auto [x, y, z] = corner;
    return alongBeam ? Plot::Point(x, y) : Plot::Point(z, middle + std::remainder(std::atan2(y, x) - middle, 2 * pi));
  });
  return outline;
}

void widen(Axis& axis, double value) {
  axis.low = std::min(axis.low, value);
  axis.high = std::max(axis.high, value);
}

std::string occupancyMap(const Layout& layout, const Histograms& sums, const std::string& name, std::uint32_t first,
                         std::uint32_t end) {
  const bool alongBeam = std::abs(layout.geometry.modules()[first].rotation[2][2]) > 0.5;
  Axis x{alongBeam ? "x (cm)" : "z (cm)", INFINITY, -INFINITY},
      y{alongBeam ? "y (cm)" : "azimuth (rad)", INFINITY, -INFINITY};
  const auto rate = [&](std::uint32_t module) {
    return static_cast<double>(sums.digis[module]) / static_cast<double>(std::max<std::uint64_t>(sums.events, 1));
  };
  double highest = 0;
  for (std::uint32_t module = first; module < end; ++module) {
    highest = std::max(highest, rate(module));
    for (const auto& [across, up] : outlineOf(layout, module, alongBeam)) {
      widen(x, across);
      widen(y, up);
    }
  }
  Plot plot(name, x, y, 328, 246);
  plot.setColours("digis an event", highest);
  for (std::uint32_t module = first; module < end; ++module) {
    plot.polygon(outlineOf(layout, module, alongBeam), sums.digis[module] > 0 ? plot.colourOf(rate(module)) : "#ccc",
                 fmt::format("module {}: {:.3g} digis an event", module, rate(module)));
  }
  return plot.html();
}

}  // namespace

std::vector<std::string> layerNames(const Geometry& geometry) {
  std::vector<std::string> names(geometry.layers());
  std::map<std::string, int> counted;
  for (const ModuleGeometry& module : geometry.modules().host()) {
    if (!names[module.layer].empty()) continue;
    const std::string side = module.barrel != 0 ? "" : module.position[2] < 0 ? " at −z" : " at +z";
    names[module.layer] = fmt::format("{} {}{}", module.barrel != 0 ? "Barrel layer" : "Disk", ++counted[side], side);
  }
  return names;
}

std::string occupancyMaps(const Layout& layout, const Histograms& sums) {
  const std::vector<std::string> names = layerNames(layout.geometry);
  const Mirrored<std::uint32_t>& start = layout.geometry.layerStart();
  std::string figures;
  for (std::size_t layer = 0; layer < names.size(); ++layer) {
    if (start[layer] < start[layer + 1])
      figures += occupancyMap(layout, sums, names[layer], start[layer], start[layer + 1]);
  }
  return figures;
}

std::string moduleDisplays(const Layout& layout, const Display& display) {
  constexpr int goldenAngle = 137;  // of hue, so that neighbouring clusters differ
  const std::vector<std::string> names = layerNames(layout.geometry);
  std::string figures;
  for (const Display::Module& module : display.modules) {
    const ModuleShape shape =
        layout.geometry.shapes().host()[std::min<std::size_t>(module.index, layout.geometry.shapes().size() - 1)];
    const bool cutShort = module.pixels.size() == Display::mostPixels;
    Plot plot(fmt::format("Module {}, {}: {} digis{}", module.index, names[shape.layer], module.digis,
                          cutShort ? fmt::format(", of which at most {} are drawn", Display::mostPixels) : ""),
              {"column (pixels)", 0, 1. * shape.columns}, {"row (pixels)", 0, 1. * shape.rows}, 674, 290);
    // A pixel is drawn large enough to see, however many the module has.
    const double width = std::max(1., shape.columns / 300.), height = std::max(1., shape.rows / 118.);
    for (const auto& [row, column, cluster, charge] : module.pixels) {
      plot.box({column, row}, {column + width, row + height},
               cluster < 0 ? "#bbb" : fmt::format("hsl({} 80% 42%)", cluster % 360 * goldenAngle % 360),
               fmt::format("row {}, column {}: {} e, {}", row, column, charge,
                           cluster < 0 ? "removed" : fmt::format("cluster {}", cluster)));
    }
    figures += plot.html();
  }
  return figures;
}

}  // namespace pixreco::monitoring
