#include "Sensor.h"

#include <algorithm>

namespace pixreco::simulation {
namespace {

// A fast particle in silicon. The path is cut into stretches that each draw from a Landau distribution, which puts
// the most probable charge in 285 um at about 21,000 electrons.
constexpr double stretchLength = 50e-4;                     // cm
constexpr double mostProbable = 66e4, landauWidth = 4.9e4;  // electrons a cm
constexpr double maxLambda = 120;                           // harder knock-on electrons leave the sensor
constexpr int cloudsPerStretch = 4;
constexpr double diffusion = 7e-4;  // cm, for charge from the far side
constexpr double noise = 200;       // electrons

}  // namespace

double Sensor::ionise(const Crossing& crossing, Random& random, std::vector<Deposit>& deposits) const {
  const double path = module_.thickness * std::hypot(1., crossing.slopeX, crossing.slopeY);
  const int stretches = static_cast<int>(std::min(std::ceil(path / stretchLength), 1000.)),
            clouds = stretches * cloudsPerStretch;
  double total = 0, charge = 0;
  for (int cloud = 0; cloud < clouds; ++cloud) {
    if (cloud % cloudsPerStretch == 0)
      charge = path / clouds * (mostProbable + landauWidth * std::min(random.landau(), maxLambda));
    total += charge;
    const double depth = (cloud + 0.5) / clouds;
    const auto pixelOn = [&](const ModuleGeometry::Axis& axis, double middle, double slope, auto edge) {
      const double arrival = middle + slope * module_.thickness * (depth - 0.5) - axis.chargeWidth * depth +
                             diffusion * std::sqrt(depth) * random.roughGauss();
      const double pitches = arrival / axis.pitch + 0.5 * edge(axis.pixels);
      if (pitches < 0 || pitches >= edge(axis.pixels)) return axis.pixels;
      auto pixel =
          static_cast<std::uint32_t>(pitches * axis.pixels / edge(axis.pixels));  // right but for the big pixels
      while (edge(pixel) > pitches) --pixel;
      while (edge(pixel + 1) <= pitches) ++pixel;
      return pixel;
    };
    const std::uint32_t row =
        pixelOn(module_.x, crossing.x, crossing.slopeX, [&](std::uint32_t pixel) { return rowEdge(pixel); });
    const std::uint32_t column =
        pixelOn(module_.y, crossing.y, crossing.slopeY, [&](std::uint32_t pixel) { return columnEdge(pixel); });
    if (row >= module_.x.pixels || column >= module_.y.pixels) continue;
    if (deposits.empty() || deposits.back().row != row || deposits.back().column != column) {
      deposits.push_back({static_cast<std::uint16_t>(crossing.module), static_cast<std::uint16_t>(row),
                          static_cast<std::uint16_t>(column), 0});
    }
    deposits.back().charge += charge;
  }
  return total;
}

void readOut(std::vector<Deposit>& deposits, double threshold, Random& random, std::vector<Deposit>& pixels) {
  const auto place = [](const Deposit& deposit) { return deposit.column << 12 | deposit.row; };
  // By charge too, which fixes the order of the sums.
  std::ranges::sort(deposits, {}, [&](const Deposit& deposit) { return std::pair(place(deposit), deposit.charge); });
  for (auto deposit = deposits.begin(); deposit != deposits.end();) {
    Deposit pixel = *deposit++;
    while (deposit != deposits.end() && place(*deposit) == place(pixel)) pixel.charge += deposit++->charge;
    pixel.charge += noise * random.gauss();
    if (pixel.charge > threshold) pixels.push_back(pixel);
  }
  deposits.clear();
}

}  // namespace pixreco::simulation
