#include <algorithm>
#include <cmath>

#include "RecHits/src/Azimuth.h"
#include "Steps.h"

namespace pixreco::test::plain {
namespace {

/// A cluster's charge in each of its rows, or in each of its columns.
using Projection = std::map<int, std::int64_t>;

/// One of the two directions of a module.
struct Direction {
  const ModuleGeometry& module;
  bool isX;
  bool isPhase1;

  const ModuleGeometry::Axis& axis() const { return isX ? module.x : module.y; }

  bool isBig(int pixel) const {
    if (!isPhase1) return false;
    if (isX) return pixel == 79 || pixel == 80;
    return pixel % 52 == 0 || pixel % 52 == 51;
  }

  /// The pixel's lower edge, in pitches. Each big pixel before it counts twice.
  int lowerEdge(int pixel) const {
    int edge = 0;
    for (int before = 0; before < pixel; ++before) edge += isBig(before) ? 2 : 1;
    return edge;
  }

  /// Half of the pitches that the big pixels add to the module.
  int halfOfBigPixels() const {
    if (!isPhase1) return 0;
    return isX ? 1 : 8;
  }
};

/// The resolutions of detectors other than Phase-1, by the cluster's width. The last is for all wider clusters too.
std::vector<float> resolutionsByWidth(const Direction& direction) {
  const bool inBarrel = direction.module.barrel != 0;
  if (inBarrel && direction.isX) return {11.5e-4F, 12e-4F, 8.8e-4F, 3.5e-4F};
  if (inBarrel) return {37.5e-4F, 23e-4F, 25e-4F, 25e-4F, 23e-4F, 23e-4F, 21e-4F, 21e-4F, 24e-4F, 12.5e-4F};
  if (direction.isX) return {20e-4F, 20e-4F, 6e-4F};
  return {21e-4F, 18e-4F};
}

float resolution(const Direction& direction, int first, int last, bool onEdge) {
  if (onEdge) return direction.isX ? 50e-4F : 85e-4F;
  if (!direction.isPhase1) {
    const std::vector<float> table = resolutionsByWidth(direction);
    return table[std::min<std::size_t>(last - first, table.size() - 1)];
  }
  if (last > first) return direction.axis().sigma[0];
  return direction.isBig(first) ? direction.axis().sigma[2] : direction.axis().sigma[1];
}

/// The length that a track from the origin has within the two pixels of a cluster.
float lengthFromAngle(const Direction& direction, float centre, int innerPitches) {
  const ModuleGeometry& module = direction.module;
  const ModuleGeometry::Axis& axis = direction.axis();
  const float cotangent = module.originZ == 0 ? 0 : (centre - axis.origin) * (-1 / module.originZ);
  return std::abs(module.thickness * cotangent - axis.chargeWidth) - axis.pitch * innerPitches;
}

struct Measurement {
  std::uint16_t first;
  std::uint16_t last;
  float imbalance;
  std::uint8_t eighths;
  float position;
  float variance;
  std::int16_t size;
};

/// The generic method, along one direction.
Measurement measure(const Projection& charges, const Direction& direction) {
  const ModuleGeometry::Axis& axis = direction.axis();
  const auto [first, firstCharge] = *charges.begin();
  const auto [last, lastCharge] = *charges.rbegin();
  const int pixels = axis.pixels;
  const int lo = direction.lowerEdge(first + 1);
  const int hi = direction.lowerEdge(last);
  const int bigEnds = (direction.isBig(first) ? 1 : 0) + (direction.isBig(last) ? 1 : 0);

  const float centre = axis.shift + axis.pitch * (0.5F * (lo + hi - pixels) - direction.halfOfBigPixels());
  float lengthInEnds = axis.pitch * 0.5F * (2 + bigEnds);
  if (last == first + 1) {
    const float predicted = lengthFromAngle(direction, centre, hi - lo);
    if (predicted >= 0 && predicted <= axis.pitch) lengthInEnds = predicted;
  }

  const std::int64_t chargeOfEnds = std::max<std::int64_t>(lastCharge + firstCharge, 1);
  const float imbalance = static_cast<float>(lastCharge - firstCharge) / static_cast<float>(chargeOfEnds);
  const std::int64_t eighths = 8 * std::abs(lastCharge - firstCharge) / chargeOfEnds;
  const std::int64_t largestSize = direction.isPhase1 ? 1023 : 2047;
  const std::int64_t size = std::min(8 * (hi - lo + 2 + bigEnds) - eighths, largestSize);
  const bool onEdge = first == 0 || last == pixels - 1;
  const float sigma = resolution(direction, first, last, onEdge);
  return {.first = static_cast<std::uint16_t>(first),
          .last = static_cast<std::uint16_t>(last),
          .imbalance = imbalance,
          .eighths = static_cast<std::uint8_t>(eighths),
          .position = centre + 0.5F * imbalance * lengthInEnds,
          .variance = sigma * sigma,
          .size = static_cast<std::int16_t>(onEdge ? -size : size)};
}

/// The global x, y or z, for a `component` of 0, 1 or 2.
float toGlobal(const ModuleGeometry& module, int component, float xLocal, float yLocal) {
  return module.rotation[0][component] * xLocal + module.rotation[1][component] * yLocal + module.position[component];
}

}  // namespace

void addClusterAndHit(Tables& out, const Geometry& geometry, const std::vector<Digis::Row>& pixels) {
  Projection byRow;
  Projection byColumn;
  std::int64_t totalCharge = 0;
  for (const Digis::Row& pixel : pixels) {
    byRow[pixel.xx] += pixel.adc;
    byColumn[pixel.yy] += pixel.adc;
    totalCharge += pixel.adc;
  }
  const auto charge = static_cast<std::uint32_t>(std::min<std::int64_t>(totalCharge, UINT32_MAX));

  const std::uint16_t moduleIndex = pixels.front().moduleInd;
  const ModuleGeometry& module = geometry.modules()[moduleIndex];
  const bool isPhase1 = geometry.sensors() == Geometry::Sensors::Phase1;
  const Measurement x = measure(byRow, {.module = module, .isX = true, .isPhase1 = isPhase1});
  const Measurement y = measure(byColumn, {.module = module, .isX = false, .isPhase1 = isPhase1});
  out.clusters.builder().append({.detectorIndex = moduleIndex,
                                 .minRow = x.first,
                                 .maxRow = x.last,
                                 .minCol = y.first,
                                 .maxCol = y.last,
                                 .size = static_cast<std::uint32_t>(pixels.size()),
                                 .charge = charge,
                                 .imbalanceX = x.imbalance,
                                 .imbalanceY = y.imbalance,
                                 .eighthsX = x.eighths,
                                 .eighthsY = y.eighths});

  const float xGlobal = toGlobal(module, 0, x.position, y.position) - testBeamSpot.x;
  const float yGlobal = toGlobal(module, 1, x.position, y.position) - testBeamSpot.y;
  const float zGlobal = toGlobal(module, 2, x.position, y.position) - testBeamSpot.z;
  out.hits.builder().append({.detectorIndex = moduleIndex,
                             .clusterSizeX = x.size,
                             .clusterSizeY = y.size,
                             .iphi = static_cast<std::int16_t>(gpuPixelRecHits::azimuth(xGlobal, yGlobal)),
                             .charge = charge,
                             .xLocal = x.position,
                             .yLocal = y.position,
                             .xerrLocal = x.variance,
                             .yerrLocal = y.variance,
                             .xGlobal = xGlobal,
                             .yGlobal = yGlobal,
                             .zGlobal = zGlobal,
                             .rGlobal = std::sqrt(xGlobal * xGlobal + yGlobal * yGlobal)});
}

void makeAzimuthIndex(Tables& out, const Geometry& geometry) {
  constexpr std::uint32_t binsPerLayer = 128;
  constexpr std::uint32_t binWidth = 65536 / binsPerLayer;
  // The bin after the last stays empty. It gives the layers and the bins their closing rows.
  std::vector<std::vector<std::uint32_t>> hitsInBin(geometry.layers() * binsPerLayer + 1);
  for (std::uint32_t hit = 0; hit < out.hits.rows(); ++hit) {
    const Hits::Row row = out.hits.view()[hit];
    const std::uint32_t layer = geometry.modules()[row.detectorIndex].layer;
    const std::uint32_t binInLayer = static_cast<std::uint16_t>(row.iphi) / binWidth;
    hitsInBin[layer * binsPerLayer + binInLayer].push_back(hit);
  }
  for (std::size_t bin = 0; bin < hitsInBin.size(); ++bin) {
    if (bin % binsPerLayer == 0) out.layers.builder().append({out.order.rows()});
    out.bins.builder().append({out.order.rows()});
    for (const std::uint32_t hit : hitsInBin[bin]) out.order.builder().append({hit});
  }
}

}  // namespace pixreco::test::plain
