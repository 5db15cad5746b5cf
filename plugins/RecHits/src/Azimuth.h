#pragma once

#include <pixreco/DataFormats/algorithm/Math.h>

namespace pixreco::gpuPixelRecHits {

using math::select;

/// atan2(y, x) in units of pi / 32768, from -32768 to 32767. It is good to 0.7 units, and is 0 on the axis. The math
/// libraries of the host and the GPU differ in their last bits, so both back ends use this function instead.
PIXRECO_INLINE int azimuth(float x, float y) {
  constexpr int quarterTurn = 16384;
  constexpr int halfTurn = 32768;

  // Mirror the point into the first octant, where a minimax polynomial gives the arc tangent.
  const float across = __builtin_fabsf(x);
  const float up = __builtin_fabsf(y);
  const bool isSteep = up > across;
  const float larger = select(isSteep, up, across);
  const float smaller = select(isSteep, across, up);
  const float t = smaller / select(larger > 0, larger, 1.F);
  const float s = t * t;
  const float inOctant = t * (10428.984F + s * (-3445.2037F + s * (1879.1289F + s * (-888.2119F + s * 217.42191F))));

  // Mirror the angle back. Half a turn does not fit in 16 bits, so it becomes minus half a turn.
  const float inQuadrant = select(isSteep, quarterTurn - inOctant, inOctant);
  const float inUpperHalf = select(x < 0, halfTurn - inQuadrant, inQuadrant);
  // A spare lane of a vector, or a cluster that is about to be refused, may give NaN, which no integer can hold.
  const float angle = select(inUpperHalf <= halfTurn, inUpperHalf, 0.F);
  const int units = static_cast<int>(angle + 0.5F);  // NOLINT(bugprone-incorrect-roundings): never negative
  return select((y < 0) | (units == halfTurn), -units, units);
}

}  // namespace pixreco::gpuPixelRecHits
