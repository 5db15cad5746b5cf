#include "Readout.h"

#include <algorithm>

namespace pixreco::simulation {
namespace {

/// The pixels of a Phase-2 chip.
constexpr std::uint32_t phase2ChipRows = 672, phase2ChipColumns = 216;

/// Which chip along one axis a pixel is in. The few pixels that are left over between chips are shared out.
std::uint32_t chipAlong(const ModuleGeometry::Axis& axis, std::uint32_t pixelsPerChip, std::uint32_t pixel) {
  const std::uint32_t chips = std::max(axis.pixels / pixelsPerChip, 1U);
  return pixel * chips / axis.pixels;
}

}  // namespace

Readout::Readout(Module* owner, double usualThreshold)
    : threshold_(owner, "threshold", usualThreshold, "Least charge of a pixel that is read out, in electrons",
                 between(0, 1e6)),
      noise_(owner, "noise", 200, "Standard deviation of the charge that a pixel measures, in electrons",
             between(0, 1e5)),
      noiseOccupancy_(owner, "noiseOccupancy", 0, "Share of the pixels that fire without a particle in an event",
                      between(0, 0.001)),
      deadChips_(owner, "deadChips", 0, "Share of the chips that give nothing; they are the same for every seed",
                 between(0, 1)) {}

void Readout::addNoisyPixels(const ModuleGeometry& module, ChargeMap& map, Random& random) const {
  constexpr double meanAboveThreshold = 3000;  // electrons
  const std::uint32_t count = random.poisson(*noiseOccupancy_ * module.x.pixels * module.y.pixels);
  for (std::uint32_t i = 0; i < count; ++i) {
    const std::size_t row = random.below(module.x.pixels);
    const std::size_t column = random.below(module.y.pixels);
    map.add(row, column, static_cast<float>(*threshold_ + meanAboveThreshold * random.exponential()));
  }
}

/// Each chip has a random number of its own, so a larger share keeps the dead chips of a smaller one.
bool Readout::isInDeadChip(const Geometry& geometry, const Signal& signal) const {
  const ModuleGeometry& module = geometry.modules()[signal.module];
  const bool isPhase1 = geometry.sensors() == Geometry::Sensors::Phase1;
  const std::uint32_t inRows = chipAlong(module.x, isPhase1 ? phase1::chipRows : phase2ChipRows, signal.row);
  const std::uint32_t inColumns =
      chipAlong(module.y, isPhase1 ? phase1::chipColumns : phase2ChipColumns, signal.column);
  Random ofChip(signal.module, inRows * Geometry::maxPixels + inColumns);
  return ofChip.uniform() < *deadChips_;
}

void Readout::read(const Geometry& geometry, std::uint16_t module, ChargeMap& map, Random& random,
                   std::vector<Signal>& signals) const {
  if (*noiseOccupancy_ > 0) addNoisyPixels(geometry.modules()[module], map, random);
  const Tabulated& gauss = Tabulated::gauss();
  const auto noise = static_cast<float>(*noise_);
  const auto threshold = static_cast<float>(*threshold_);
  map.drain(geometry.modules()[module], [&](std::uint16_t row, std::uint16_t column, float charge) {
    const Signal signal{module, row, column, charge + noise * gauss.draw(random)};
    if (signal.charge <= threshold) return;
    if (*deadChips_ > 0 && isInDeadChip(geometry, signal)) return;
    signals.push_back(signal);
  });
}

}  // namespace pixreco::simulation
