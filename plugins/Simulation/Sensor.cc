#include "Sensor.h"

#include <algorithm>
#include <optional>
#include <utility>

namespace pixreco::simulation {
namespace {

// A particle's path through the silicon is cut into segments, and each draws its charge from a Landau distribution.
// These values put the most probable charge in 285 um at about 21,000 electrons.
constexpr double segmentLength = 50e-4;  // cm
constexpr double maxSegments = 1000;
constexpr double mostProbableCharge = 66e4;  // electrons a cm
constexpr double landauWidth = 4.9e4;        // electrons a cm
constexpr double maxLambda = 120;            // Harder knock-on electrons leave the sensor.

// A segment's charge drifts to the pixels as several equal clouds.
constexpr int cloudsPerSegment = 4;
constexpr double diffusion = 7e-4;  // cm, for charge from the far side

constexpr double noise = 200;  // electrons

/// The row or column at a position, which is in cm from the sensor's centre. `edgeOf` gives a pixel's lower edge.
template <class EdgeOf>
std::optional<std::uint16_t> pixelAt(double position, const ModuleGeometry::Axis& axis, EdgeOf edgeOf) {
  const int size = edgeOf(axis.pixels);
  const double pitches = position / axis.pitch + 0.5 * size;
  if (pitches < 0 || pitches >= size) return std::nullopt;

  // The first guess would be right if all pixels had one size.
  int pixel = static_cast<int>(pitches * axis.pixels / size);
  while (edgeOf(pixel) > pitches) --pixel;
  while (edgeOf(pixel + 1) <= pitches) ++pixel;
  return pixel;
}

/// A number for each pixel of a module, which rises by column and then by row.
std::uint32_t placeOf(const Deposit& deposit) { return std::uint32_t{deposit.column} << 16 | deposit.row; }

}  // namespace

/// Where a cloud arrives at the pixels, along one axis. The particle passes the middle of the sensor at `middle`.
/// `depth` goes from 0 at the pixels to 1 at the far side.
double Sensor::drift(const ModuleGeometry::Axis& axis, double middle, double slope, double depth,
                     Random& random) const {
  const double start = middle + slope * module_.thickness * (depth - 0.5);
  const double lorentzShift = axis.chargeWidth * depth;
  const double spread = diffusion * std::sqrt(depth) * random.roughGauss();
  return start - lorentzShift + spread;
}

double Sensor::ionise(const Crossing& crossing, Random& random, std::vector<Deposit>& deposits) const {
  const double path = module_.thickness * std::hypot(1., crossing.slopeX, crossing.slopeY);
  const int segments = static_cast<int>(std::min(std::ceil(path / segmentLength), maxSegments));
  const int clouds = segments * cloudsPerSegment;

  double total = 0;
  double cloudCharge = 0;
  for (int cloud = 0; cloud < clouds; ++cloud) {
    const bool beginsSegment = cloud % cloudsPerSegment == 0;
    if (beginsSegment) {
      const double lambda = std::min(random.landau(), maxLambda);
      cloudCharge = path / clouds * (mostProbableCharge + landauWidth * lambda);
    }
    total += cloudCharge;

    const double depth = (cloud + 0.5) / clouds;
    const double x = drift(module_.x, crossing.x, crossing.slopeX, depth, random);
    const double y = drift(module_.y, crossing.y, crossing.slopeY, depth, random);
    const auto row = pixelAt(x, module_.x, [this](int pixel) { return rowEdge(pixel); });
    const auto column = pixelAt(y, module_.y, [this](int pixel) { return columnEdge(pixel); });
    if (!row || !column) continue;

    // Neighbouring clouds mostly reach the same pixel, and adding them up here leaves less to sort.
    const bool samePixel = !deposits.empty() && deposits.back().row == *row && deposits.back().column == *column;
    if (!samePixel) deposits.push_back({static_cast<std::uint16_t>(crossing.module), *row, *column, 0});
    deposits.back().charge += cloudCharge;
  }
  return total;
}

void readOut(std::vector<Deposit>& deposits, double threshold, Random& random, std::vector<Deposit>& pixels) {
  // Sorting by charge as well fixes the order of each sum, and so its rounding.
  std::ranges::sort(deposits, {}, [](const Deposit& deposit) { return std::pair(placeOf(deposit), deposit.charge); });

  std::size_t next = 0;
  while (next < deposits.size()) {
    Deposit pixel = deposits[next];
    ++next;
    while (next < deposits.size() && placeOf(deposits[next]) == placeOf(pixel)) {
      pixel.charge += deposits[next].charge;
      ++next;
    }
    pixel.charge += noise * random.gauss();
    if (pixel.charge > threshold) pixels.push_back(pixel);
  }
  deposits.clear();
}

}  // namespace pixreco::simulation
