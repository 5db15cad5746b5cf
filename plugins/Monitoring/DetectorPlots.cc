#include "DetectorPlots.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <stdexcept>

#include <pixreco/conditions/Phase1Numbering.h>

#include "Layout.h"
#include "Plot.h"

namespace pixreco::monitoring {
namespace {

/// A disk is seen along the beam. A barrel layer is unrolled in z and azimuth.
enum class Projection { AlongBeam, Unrolled };

Projection projectionFor(const ModuleGeometry& module) {
  const float normalAlongBeam = module.rotation[2][2];
  return std::abs(normalAlongBeam) > 0.5 ? Projection::AlongBeam : Projection::Unrolled;
}

std::vector<Plot::Point> outlineOf(const ModuleGeometry& module, Projection projection) {
  const double centreAzimuth = std::atan2(module.position[1], module.position[0]);
  std::vector<Plot::Point> outline;
  for (const Corner& corner : cornersOf(module)) {
    if (projection == Projection::AlongBeam) {
      outline.push_back({corner.x, corner.y});
    } else {
      // Measuring from the centre keeps a module in one piece where the azimuth jumps from pi to -pi.
      const double fromCentre = std::remainder(std::atan2(corner.y, corner.x) - centreAzimuth, 2 * std::numbers::pi);
      outline.push_back({corner.z, centreAzimuth + fromCentre});
    }
  }
  return outline;
}

void widen(Range& range, double value) {
  range.low = std::min(range.low, value);
  range.high = std::max(range.high, value);
}

double digisPerEvent(const Sums& sums, std::uint32_t module) {
  return static_cast<double>(sums.digis.count(module)) / static_cast<double>(std::max<std::uint64_t>(sums.events, 1));
}

std::string moduleTitle(const Geometry& geometry, std::uint32_t module) {
  const std::string name = onlineNameOf(geometry, module);
  return name.empty() ? fmt::format("module {}", module) : fmt::format("module {}, {}", module, name);
}

/// How a module that is dead, hot or masked is drawn.
struct Mark {
  const char* word;
  const char* colour;
};
using Marks = std::map<std::uint32_t, Mark>;

Marks marksOf(const Outliers& outliers) {
  Marks marks;
  for (const Outlier& dead : outliers.dead) marks[dead.module] = {"dead", deadColour};
  for (const Outlier& hot : outliers.hot) marks[hot.module] = {"hot", hotColour};
  for (const std::uint32_t module : outliers.masked) marks[module] = {"masked", maskedColour};
  return marks;
}

/// The figure of the modules from `first` up to `end`.
std::string occupancyMap(const Geometry& geometry, const Sums& sums, const Marks& marks, const std::string& name,
                         std::uint32_t first, std::uint32_t end) {
  const Projection projection = projectionFor(geometry.modules()[first]);
  const bool alongBeam = projection == Projection::AlongBeam;
  Range x{alongBeam ? "x (cm)" : "z (cm)", INFINITY, -INFINITY};
  Range y{alongBeam ? "y (cm)" : "azimuth (rad)", INFINITY, -INFINITY};
  double highestRate = 0;
  for (std::uint32_t module = first; module < end; ++module) {
    if (!marks.contains(module)) highestRate = std::max(highestRate, digisPerEvent(sums, module));
    for (const Plot::Point& corner : outlineOf(geometry.modules()[module], projection)) {
      widen(x, corner.x);
      widen(y, corner.y);
    }
  }

  Plot plot(name, x, y, alongBeam ? 440 : 328, alongBeam ? 358 : 246);
  plot.setColours("digis an event", highestRate, Plot::Scale::Linear);
  const auto draw = [&](std::uint32_t module, const std::string& colour, const std::string& remark) {
    plot.polygon(
        outlineOf(geometry.modules()[module], projection), colour,
        fmt::format("{}: {:.3g} digis an event{}", moduleTitle(geometry, module), digisPerEvent(sums, module), remark));
  };
  for (std::uint32_t module = first; module < end; ++module) {
    const double rate = digisPerEvent(sums, module);
    if (!marks.contains(module)) draw(module, rate > 0 ? plot.colourOf(rate) : silentColour, "");
  }
  // Modules overlap, so the marked ones go on top.
  for (std::uint32_t module = first; module < end; ++module) {
    if (marks.contains(module)) draw(module, marks.at(module).colour, fmt::format(", {}", marks.at(module).word));
  }
  return plot.html();
}

std::string colourOfCluster(std::int32_t cluster) {
  // Turning the hue by the golden angle makes clusters with close numbers look very different.
  constexpr std::int64_t goldenAngle = 137;
  constexpr std::int64_t fullTurn = 360;
  if (cluster < 0) return "#bbb";
  return fmt::format("hsl({} 80% 42%)", cluster * goldenAngle % fullTurn);
}

std::string moduleDisplay(const Display::Module& module, const ModuleShape& shape, const std::string& layerName) {
  std::string title = fmt::format("Module {}, {}: {} digis", module.index, layerName, module.digis);
  if (module.pixels.size() == Display::mostPixels)
    title += fmt::format(", of which at most {} are drawn", Display::mostPixels);
  const double columns = shape.columns;
  const double rows = shape.rows;
  Plot plot(title, {"column (pixels)", 0, columns}, {"row (pixels)", 0, rows}, 674, 290);

  // A pixel is drawn large enough to see, however many the module has.
  constexpr double mostVisibleColumns = 300;
  constexpr double mostVisibleRows = 118;
  const double width = std::max(1., columns / mostVisibleColumns);
  const double height = std::max(1., rows / mostVisibleRows);
  for (const Display::Pixel& pixel : module.pixels) {
    const Plot::Point low{static_cast<double>(pixel.column), static_cast<double>(pixel.row)};
    const std::string fate = pixel.cluster < 0 ? "removed" : fmt::format("cluster {}", pixel.cluster);
    plot.box(low, {low.x + width, low.y + height}, colourOfCluster(pixel.cluster),
             fmt::format("row {}, column {}: {} e, {}", pixel.row, pixel.column, pixel.charge, fate));
  }
  return plot.html();
}

}  // namespace

std::vector<std::string> layerNames(const Geometry& geometry) {
  std::vector<std::string> names(geometry.layers());
  int barrelLayers = 0;
  int backwardDisks = 0;
  int forwardDisks = 0;
  for (const ModuleGeometry& module : geometry.modules().host()) {
    std::string& name = names[module.layer];
    if (!name.empty()) continue;
    if (module.barrel != 0) {
      ++barrelLayers;
      name = fmt::format("Barrel layer {}", barrelLayers);
    } else if (module.position[2] < 0) {
      ++backwardDisks;
      name = fmt::format("Disk {} at −z", backwardDisks);
    } else {
      ++forwardDisks;
      name = fmt::format("Disk {} at +z", forwardDisks);
    }
  }
  return names;
}

std::string onlineNameOf(const Geometry& geometry, std::uint32_t module) {
  if (geometry.sensors() != Geometry::Sensors::Phase1) return "";
  return phase1::placeOf(geometry.modules()[module].detId).value_or(phase1::ModulePlace{}).onlineName;
}

std::string occupancyMaps(const Geometry& geometry, const Sums& sums, const Outliers& outliers) {
  const Marks marks = marksOf(outliers);
  const std::vector<std::string> names = layerNames(geometry);
  std::string figures;
  for (std::size_t layer = 0; layer < names.size(); ++layer) {
    const std::uint32_t first = geometry.layerStart()[layer];
    const std::uint32_t end = geometry.layerStart()[layer + 1];
    if (first < end) figures += occupancyMap(geometry, sums, marks, names[layer], first, end);
  }
  return figures;
}

std::string moduleDisplays(const Geometry& geometry, const Display& display) {
  const std::vector<std::string> names = layerNames(geometry);
  std::string figures;
  for (const Display::Module& module : display.modules) {
    // After a resume, the display has come from a file.
    if (module.index >= geometry.shapes().size())
      throw std::runtime_error("the saved event display has a module that the geometry does not have");
    const ModuleShape& shape = geometry.shapes()[module.index];
    figures += moduleDisplay(module, shape, names[shape.layer]);
  }
  return figures;
}

}  // namespace pixreco::monitoring
