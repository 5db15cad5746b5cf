// The least-squares problem of the broken-line fit (V. Blobel, NIM A 566 (2006) 14), which is the same in both planes.
//
//                    kink 0        kink 1
//          o-----------o             |
//        hit 0       hit 1 '--.      |  ..--o
//                              '-----o''  hit 3
//                                  hit 2
//
// The track is a line with a kink at each inner hit. The fit shifts each hit, and may correct the curvature, so that
//
//     chi2 = sum of shift^2 / (variance of the hit) + sum of kink^2 / (variance of the scattering angle)
//
// is least. Four hits have only two kinks, so the problem is solved for the kinks: the kinks that the measured hits
// show have a 2 x 2 covariance, from the scattering and from the hits' errors, and its inverse gives everything.
#pragma once

#include <array>

#include "Vectors.h"

namespace pixreco::detail::tracking {

template <int N>
struct KinkProblem {
  std::array<float, N> place;  ///< Along the track.
  std::array<float, N> value;  ///< Across it.
  std::array<float, N> variance;
  std::array<float, N - 2> kinkVariance;
};

/// Only the first two hits matter for the track's parameters at the beam.
struct KinkSolution {
  float shift0, shift1;
  float curvatureChange;
  Symmetric3 covariance;  ///< Of those three.
  float chi2;
};

/// One kink, as the hit before it, its own hit and the hit after it show it.
struct Kink {
  float angle;
  float byBefore, byOwn, byAfter;  ///< The derivatives of the angle by the values of the three hits.
  float byCurvature;
  float variance;
};

template <int N>
PIXRECO_INLINE Kink kinkAt(const KinkProblem<N>& problem, int hit) {
  const auto& [place, value, variance, kinkVariance] = problem;
  Kink kink;
  kink.byBefore = 1 / (place[hit] - place[hit - 1]);
  kink.byAfter = 1 / (place[hit + 1] - place[hit]);
  kink.byOwn = -(kink.byBefore + kink.byAfter);
  kink.byCurvature = (place[hit + 1] - place[hit - 1]) / 2;
  kink.angle = (value[hit + 1] - value[hit]) * kink.byAfter - (value[hit] - value[hit - 1]) * kink.byBefore;
  kink.variance = kinkVariance[hit - 1] + math::square(kink.byBefore) * variance[hit - 1] +
                  math::square(kink.byOwn) * variance[hit] + math::square(kink.byAfter) * variance[hit + 1];
  return kink;
}

/// The inverse of the covariance of the kinks. With three hits there is no second kink, so it has no weight.
template <int N>
PIXRECO_INLINE Symmetric2 weightOfKinks(const KinkProblem<N>& problem, const Kink& first, const Kink& second) {
  if constexpr (N == 3) {
    return {1 / first.variance, 0, 0};
  } else {
    const float shared =
        first.byOwn * second.byBefore * problem.variance[1] + first.byAfter * second.byOwn * problem.variance[2];
    const float scale = 1 / (first.variance * second.variance - shared * shared);
    return {scale * second.variance, -scale * shared, scale * first.variance};
  }
}

template <bool FreeCurvature, int N>
PIXRECO_INLINE KinkSolution solve(const KinkProblem<N>& problem) {
  static_assert(N == 3 || N == 4);
  const Kink first = kinkAt(problem, 1);
  Kink second{};
  if constexpr (N == 4) second = kinkAt(problem, 2);
  const Symmetric2 weight = weightOfKinks(problem, first, second);

  // A hit is shifted in proportion to its covariance with the kinks.
  const Vector2 kinksWithHit0 = {first.byBefore * problem.variance[0], 0};
  const Vector2 kinksWithHit1 = {first.byOwn * problem.variance[1], second.byBefore * problem.variance[1]};
  const Vector2 gain0 = weight * kinksWithHit0;
  const Vector2 gain1 = weight * kinksWithHit1;

  KinkSolution solution{};
  solution.covariance.xx = problem.variance[0] - dot(gain0, kinksWithHit0);
  solution.covariance.xy = -dot(gain0, kinksWithHit1);
  solution.covariance.yy = problem.variance[1] - dot(gain1, kinksWithHit1);

  Vector2 angles = {first.angle, second.angle};
  if constexpr (FreeCurvature) {
    // A change of the curvature takes up as much of the kinks as it can, and its error spreads to the shifts.
    const Vector2 byCurvature = {first.byCurvature, second.byCurvature};
    const float curvatureVariance = 1 / dot(byCurvature, weight * byCurvature);
    solution.curvatureChange = -curvatureVariance * dot(byCurvature, weight * angles);
    angles = angles + solution.curvatureChange * byCurvature;

    const float shift0ByCurvature = -dot(gain0, byCurvature);
    const float shift1ByCurvature = -dot(gain1, byCurvature);
    solution.covariance.xz = shift0ByCurvature * curvatureVariance;
    solution.covariance.yz = shift1ByCurvature * curvatureVariance;
    solution.covariance.zz = curvatureVariance;
    solution.covariance.xx += shift0ByCurvature * solution.covariance.xz;
    solution.covariance.xy += shift0ByCurvature * solution.covariance.yz;
    solution.covariance.yy += shift1ByCurvature * solution.covariance.yz;
  }
  solution.shift0 = -dot(gain0, angles);
  solution.shift1 = -dot(gain1, angles);
  solution.chi2 = dot(angles, weight * angles);
  return solution;
}

}  // namespace pixreco::detail::tracking
