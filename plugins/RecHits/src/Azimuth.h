#pragma once

#include "Select.h"

namespace pixreco::gpuPixelRecHits {

/// atan2(y, x) from -32768 to 32767, good to 0.7 units; 0 on the axis. The libraries of the host and the GPU differ
/// in their last bits, so both use this minimax polynomial for the first octant.
PIXRECO_INLINE int azimuth(float x, float y) {
  const float across = __builtin_fabsf(x), up = __builtin_fabsf(y);
  const bool steep = up > across;
  const float larger = select(steep, up, across);
  const float t = select(steep, across, up) / select(larger > 0, larger, 1.F), s = t * t;
  float angle = t * (10428.984F + s * (-3445.2037F + s * (1879.1289F + s * (-888.2119F + s * 217.42191F))));
  angle = select(steep, 16384 - angle, angle);
  angle = select(x < 0, 32768 - angle, angle);
  const int units = static_cast<int>(angle + 0.5F);  // NOLINT(bugprone-incorrect-roundings): never negative
  return select((y < 0) | (units == 32768), -units, units);
}

}  // namespace pixreco::gpuPixelRecHits
