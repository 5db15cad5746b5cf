#pragma once

#include <algorithm>
#include <optional>

#include <pixreco/DataFormats/Hits.h>
#include <pixreco/DataFormats/SimHits.h>

namespace pixreco {

/// A hit's position minus the true one, in cm.
struct Residual {
  double x, y;
};

/// That of the nearest hit in the crossing's module, if there is one within the window.
inline std::optional<Residual> nearestHit(View<const Hits> hits, const SimHits::Row& crossing, double window) {
  std::optional<Residual> best;
  double nearest = window * window;
  for (const std::uint16_t& module : std::ranges::equal_range(hits.detectorIndex(), crossing.detectorIndex)) {
    const std::size_t hit = &module - hits.detectorIndex().data();
    const Residual residual{hits.xLocal(hit) - crossing.xLocal, hits.yLocal(hit) - crossing.yLocal};
    const double square = residual.x * residual.x + residual.y * residual.y;
    if (!(square <= nearest)) continue;
    nearest = square;
    best = residual;
  }
  return best;
}

}  // namespace pixreco
