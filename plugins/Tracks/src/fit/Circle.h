#pragma once

#include "Vectors.h"

namespace pixreco::detail::tracking {

/// A circle in the parameters of V. Karimaki, NIM A 305 (1991) 187. At its closest point to a reference point it has
/// the direction phi, and that point is at (d sin phi, -d cos phi).
struct Circle {
  Vector2 direction;      ///< It is (cos phi, sin phi).
  float impact;           ///< It is d.
  float curvature;        ///< It is positive if the circle turns clockwise.
  Symmetric3 covariance;  ///< Of phi, d and the curvature.
};

/// The same circle about another reference point, from which the old one is seen at `offset`.
PIXRECO_INLINE Circle moved(const Circle& old, Vector2 offset) {
  const float curvature = old.curvature;

  // The old closest point lies so far along the track and across it from the new reference point.
  const float along = dot(offset, old.direction);
  const float across = cross(offset, old.direction) + old.impact;
  const float distanceSquared = along * along + across * across;

  // These are the distances from the centre to the old and the new reference point, in units of the radius. `excess`
  // gives the new impact without subtracting the radius from a number that is nearly as large.
  const float oldRadii = 1 + curvature * old.impact;
  const float excess = 2 * across + curvature * distanceSquared;
  const float newRadii = math::sqrt(1 + curvature * excess);
  const float perRadii = 1 / newRadii;
  const float perSum = 1 / (1 + newRadii);

  // Karimaki's derivatives, with his lambda and mu.
  const float acrossRadii = 1 + curvature * across;
  const float lambda = excess * perRadii * perSum * perSum / 2;
  const float mu = perRadii * perSum + curvature * lambda;
  const float perSquare = perRadii * perRadii;
  const Vector3 ofPhi = {oldRadii * acrossRadii * perSquare, -curvature * curvature * along * perSquare,
                         along * perSquare};
  const Vector3 ofImpact = {2 * mu * oldRadii * along, 2 * mu * acrossRadii, mu * distanceSquared - lambda * excess};

  const Vector2 direction = oldRadii * old.direction + curvature * Vector2{-offset.y, offset.x};
  return {.direction = perRadii * direction,
          .impact = excess * perSum,
          .curvature = curvature,
          .covariance = old.covariance.propagated(ofPhi, ofImpact, 1)};
}

}  // namespace pixreco::detail::tracking
