#pragma once

#include <cstdint>

#include <pixreco/DataFormats/Hits.h>
#include <pixreco/DataFormats/SimHits.h>

namespace pixreco::monitoring {

constexpr double micrometresPerCm = 1e4;

/// What to say if the hits are not in the order that nearestHit() needs.
constexpr const char* hitsOutOfOrder = "the hits are not in the order of their modules";

/// A hit's position minus the true one, in cm.
struct Residual {
  bool found = false;
  double x = 0;
  double y = 0;
};

/// The row at which a module's hits begin, by binary search.
PIXRECO_INLINE std::uint32_t firstHitOf(View<const Hits> hits, std::uint16_t module) {
  std::uint32_t low = 0;
  std::uint32_t high = hits.rows();
  while (low < high) {
    const std::uint32_t middle = low + (high - low) / 2;
    if (hits.detectorIndex(middle) < module) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

/// The residual of the nearest hit in the crossing's module, if there is one within the window. The hits must be in
/// the order of their modules.
PIXRECO_INLINE Residual nearestHit(View<const Hits> hits, const SimHits::Row& crossing, double window) {
  Residual best;
  double smallestSquare = window * window;
  for (std::uint32_t hit = firstHitOf(hits, crossing.detectorIndex); hit < hits.rows(); ++hit) {
    if (hits.detectorIndex(hit) != crossing.detectorIndex) break;
    const double x = hits.xLocal(hit) - crossing.xLocal;
    const double y = hits.yLocal(hit) - crossing.yLocal;
    const double square = x * x + y * y;
    if (square <= smallestSquare) {
      smallestSquare = square;
      best = {true, x, y};
    }
  }
  return best;
}

}  // namespace pixreco::monitoring
