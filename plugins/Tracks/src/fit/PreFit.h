// A first helix through a track's hits, about which the broken-line fit then works.
#pragma once

#include <array>

#include "Vectors.h"

namespace pixreco::detail::tracking {

struct FitHit {
  Vector2 point;  ///< Its x and y.
  float z;
  Vector3 localX, localY;  ///< The axes of its module.
  float varianceX, varianceY;

  /// The variance of the hit's position along a direction.
  PIXRECO_INLINE float varianceAlong(Vector3 direction) const {
    return varianceX * math::square(dot(direction, localX)) + varianceY * math::square(dot(direction, localY));
  }
};

/// The circle through the first, the middle and the last hit. It is described without its centre and its radius,
/// which are huge for a stiff track, so that single precision is enough.
template <int N>
struct PreFit {
  float curvature;  ///< It is positive.
  float turn;       ///< +1 if the track turns clockwise, and else -1.
  float slope;      ///< dz/ds, from the first hit to the last.
  float secant;     ///< The length of the track for each cm of its arc in x and y.

  std::array<Vector2, N> normal;  ///< It points from the centre to the hit.
  std::array<float, N> distance;  ///< Of the hit from the circle, outwards.
  std::array<float, N> arc;       ///< From the circle's closest point to the beam.
};

template <int N>
PIXRECO_INLINE PreFit<N> preFit(const std::array<FitHit, N>& hits) {
  const Vector2 toMiddle = hits[N / 2].point - hits[0].point;
  const Vector2 toLast = hits[N - 1].point - hits[0].point;
  const float bend = cross(toMiddle, toLast);
  const Vector2 radial = {dot(toMiddle, toMiddle) * toLast.y - dot(toLast, toLast) * toMiddle.y,
                          dot(toLast, toLast) * toMiddle.x - dot(toMiddle, toMiddle) * toLast.x};
  const float scale = 1 / length(radial);

  PreFit<N> fit;
  fit.turn = math::select(bend > 0, -1.F, 1.F);
  fit.curvature = 2 * math::abs(bend) * scale;
  const float signedRadius = fit.turn / fit.curvature;

  // These start at the centre, and are in units of the radius.
  const Vector2 toFirstHit = (fit.turn * scale) * radial;
  const Vector2 toBeam = toFirstHit - fit.curvature * hits[0].point;
  PIXRECO_UNROLL
  for (int i = 0; i < N; ++i) {
    const Vector2 step = hits[i].point - hits[0].point;
    const Vector2 toHit = toFirstHit + fit.curvature * step;
    const float radii = length(toHit);
    fit.normal[i] = (1 / radii) * toHit;
    fit.distance[i] = (2 * dot(toFirstHit, step) + fit.curvature * dot(step, step)) / (1 + radii);
    fit.arc[i] = signedRadius * math::atan2(fit.curvature * cross(hits[i].point, toBeam), dot(toHit, toBeam));
  }
  fit.slope = (hits[N - 1].z - hits[0].z) / (fit.arc[N - 1] - fit.arc[0]);
  fit.secant = math::sqrt(1 + fit.slope * fit.slope);
  return fit;
}

}  // namespace pixreco::detail::tracking
