#include "ChipCounts.h"

#include <algorithm>
#include <array>

#include <pixreco/conditions/Phase1Numbering.h>

#include "../DigiModules.h"

namespace pixreco::monitoring {
namespace {

constexpr std::uint32_t areasInHalf = phase1::columns / phase1::chipColumns;

std::uint32_t areaOf(std::uint16_t row, std::uint16_t column) {
  return (row >= phase1::chipRows ? areasInHalf : 0) + column / phase1::chipColumns;
}

void countByArea(View<const Digis> digis, const Geometry& geometry, std::span<std::uint32_t> counts) {
  const DigiModules modules(geometry, Memory::Host);
  for (std::uint32_t row = 0; row < digis.rows(); ++row) {
    const std::uint32_t module = modules.of(digis, row);
    if (module != DigiModules::none) ++counts[module * phase1::chipsPerModule + areaOf(digis.xx(row), digis.yy(row))];
  }
}

}  // namespace

ChipCounts::ChipCounts(Analyzer* owner, const std::function<const Geometry*()>& detector)
    : digisInArea_(owner),
      digis_(owner, "chipDigis", "Digis in each chip, at 16 * module + chip",
             [this, detector](const Conditions&) { return prepare(detector()); }),
      squares_(owner, "chipSquares", "The sum over the events of each chip's digis squared",
               [this](const Conditions&) { return chipOfArea_.size(); }) {}

/// Gives the number of chips.
std::uint32_t ChipCounts::prepare(const Geometry* geometry) {
  geometry_ = geometry;
  if (geometry == nullptr) return 0;
  chipOfArea_.resize(geometry->modules().size() * phase1::chipsPerModule);
  for (std::uint32_t module = 0; module < geometry->modules().size(); ++module) {
    for (std::uint32_t chip = 0; chip < phase1::chipsPerModule; ++chip) {
      const phase1::ChipOrigin origin = phase1::originOfChip(geometry->modules()[module].detId, chip);
      chipOfArea_[module * phase1::chipsPerModule + areaOf(origin.row, origin.column)] = chipIndexOf(module, chip);
    }
  }
  return chipOfArea_.size();
}

void ChipCounts::fill(const Event& event, View<const Digis> digis, Counters::Filler perModule) const {
  std::vector<std::uint32_t>& inArea = event[digisInArea_];
  inArea.assign(chipOfArea_.size(), 0);
  countByArea(digis, *geometry_, inArea);

  const Counters::Filler perChip = event[digis_];
  const Counters::Filler squaresPerChip = event[squares_];
  const std::uint32_t modules = geometry_->modules().size();
  for (std::uint32_t module = 0; module < modules; ++module) {
    std::uint64_t inModule = 0;
    for (std::uint32_t area = chipIndexOf(module, 0); area < chipIndexOf(module + 1, 0); ++area) {
      const std::uint64_t count = inArea[area];
      perChip.add(chipOfArea_[area], count);
      squaresPerChip.add(chipOfArea_[area], count * count);
      inModule += count;
    }
    perModule.add(module, inModule);
  }
}

}  // namespace pixreco::monitoring
