#include <algorithm>
#include <cmath>

#include "Histograms.h"

namespace pixreco::monitoring {

Layout::Layout(const Geometry& detector) : geometry(detector) {
  double lowestZ = INFINITY, highestZ = -INFINITY, highestR = 0;
  for (std::size_t module = 0; module < geometry.modules().size(); ++module) {
    moduleOfDetId[geometry.modules()[module].detId] = module;
    for (const auto& corner : corners(module)) {
      lowestZ = std::min(lowestZ, corner[2]);
      highestZ = std::max(highestZ, corner[2]);
      highestR = std::max(highestR, std::hypot(corner[0], corner[1]));
    }
  }
  const double margin = 0.04 * (highestZ - lowestZ) + 1;  // hits are counted from the beam spot
  highestR = 1.05 * highestR + 0.01;
  z = {220, lowestZ - margin, highestZ + margin};
  r = {60, 0, highestR};
  xy = {110, -highestR, highestR};
}

std::optional<std::uint16_t> Layout::moduleOf(View<const Digis> digis, std::uint32_t row) const {
  if (digis.moduleInd(row) < geometry.modules().size()) return digis.moduleInd(row);
  const auto found = digis.adc(row) > 0 ? moduleOfDetId.find(digis.rawIdArr(row)) : moduleOfDetId.end();
  return found != moduleOfDetId.end() ? std::optional(found->second) : std::nullopt;
}

std::array<std::array<double, 3>, 4> Layout::corners(std::size_t module) const {
  const ModuleGeometry& sensor = geometry.modules()[module];
  const double halfX = 0.5 * sensor.x.pixels * sensor.x.pitch, halfY = 0.5 * sensor.y.pixels * sensor.y.pitch;
  std::array<std::array<double, 3>, 4> all{};
  for (std::size_t corner = 0; corner < all.size(); ++corner) {
    const double x = corner < 2 ? -halfX : halfX, y = corner % 3 == 0 ? -halfY : halfY;
    for (int i = 0; i < 3; ++i)
      all[corner][i] = sensor.position[i] + x * sensor.rotation[0][i] + y * sensor.rotation[1][i];
  }
  return all;
}

}  // namespace pixreco::monitoring
