// Which two doublets that share a hit are connected. Both back ends use exactly this arithmetic.
#pragma once

#include <pixreco/DataFormats/Hits.h>
#include <pixreco/DataFormats/algorithm/Math.h>

#include "TrackingSetup.h"
#include "fit/Vectors.h"

namespace pixreco::detail::tracking {

/// A hit as seen from the side of the detector.
struct alignas(8) SideView {
  float z;
  float r;
};

struct SpacePoint {
  SideView zr;
  Vector2 xy;
};

PIXRECO_INLINE SpacePoint spacePoint(View<const Hits> hits, std::uint32_t row) {
  return {{hits.zGlobal(row), hits.rGlobal(row)}, {hits.xGlobal(row), hits.yGlobal(row)}};
}

/// Twice the area of the triangle of three hits in r and z.
PIXRECO_INLINE float twiceArea(SideView a, SideView b, SideView c) {
  return math::abs(a.z * (b.r - c.r) + b.z * (c.r - a.r) + c.z * (a.r - b.r));
}

/// Whether three hits lie on a line in r and z, but for a kink that scattering can explain.
PIXRECO_INLINE bool isAligned(SideView a, SideView b, SideView c, float maxKink, float minPt) {
  const float width = math::abs(a.r - c.r);
  const float lengthSquared = width * width + (a.z - c.z) * (a.z - c.z);
  return twiceArea(a, b, c) * (minPt * math::sqrt(lengthSquared)) <= maxKink * lengthSquared * width;
}

/// The factor that mayBeAligned takes. It is a little too large, so that rounding cannot lose aligned hits.
PIXRECO_INLINE float looseKink(float maxKink, float minPt) { return 1.001F * maxKink / minPt; }

/// A quick test that all aligned hits pass, and few others. It needs no square root, because it takes the sum of the
/// two sides of a right triangle in place of the hypotenuse, which is never longer.
PIXRECO_INLINE bool mayBeAligned(SideView a, SideView b, SideView c, float looseKink) {
  const float width = c.r - a.r;  // Every doublet steps outwards, so this is positive.
  return twiceArea(a, b, c) <= looseKink * width * (width + math::abs(a.z - c.z));
}

/// Whether the circle through three hits is large enough, and passes close enough to the beam. A NaN fails.
PIXRECO_INLINE bool isOnCircleFromBeam(Vector2 first, Vector2 middle, Vector2 last, float maxCurvature, float maxDca) {
  const Vector2 a = first - middle;
  const Vector2 b = last - middle;
  // This is the direction from the middle hit to the centre.
  const Vector2 inwards = {dot(a, a) * b.y - dot(b, b) * a.y, dot(b, b) * a.x - dot(a, a) * b.x};
  const float scale = 1 / length(inwards);
  const float curvature = 2 * cross(a, b) * scale;
  const Vector2 centreInRadii = curvature * middle + scale * inwards;
  return math::allOf(math::abs(curvature) <= maxCurvature,
                     math::abs(length(centreInRadii) - 1) < maxDca * math::abs(curvature));
}

/// Two doublets that can be parts of one track. The doublets' numbers only tell them apart.
struct Connection {
  std::uint32_t hits[3];  ///< Rows of the hits, from the inside out.
  std::uint32_t innerDoublet;
  std::uint32_t outerDoublet;
};

/// The cuts for three hits, of which the first two are in known layers.
struct ConnectionCuts {
  float maxKink, kinkMinPt;
  float maxCurvature, maxDca;

  PIXRECO_INLINE ConnectionCuts(const Cuts& cuts, std::uint32_t firstLayer, std::uint32_t middleLayer)
      : maxKink(cuts.layers[middleLayer].maxKink),
        kinkMinPt(cuts.kinkMinPt),
        maxCurvature(cuts.maxCurvature),
        maxDca(cuts.layers[firstLayer].maxDca) {}

  PIXRECO_INLINE bool pass(const SpacePoint& first, const SpacePoint& middle, const SpacePoint& last) const {
    return math::allOf(isAligned(first.zr, middle.zr, last.zr, maxKink, kinkMinPt),
                       isOnCircleFromBeam(first.xy, middle.xy, last.xy, maxCurvature, maxDca));
  }
};

}  // namespace pixreco::detail::tracking
