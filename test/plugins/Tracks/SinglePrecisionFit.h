// The library's own fit, for one chain of hits and without any cut.
#pragma once

#include <pixreco/conditions/MagneticField.h>

#include "ToyEvents.h"
#include "Tracks/src/fit/BrokenLine.h"

namespace pixreco::test {

template <int N>
detail::tracking::TrackFit fitFirstHits(const HitList& hits, const Geometry& geometry, float scatteringScale = 0.7F) {
  std::array<detail::tracking::FitHit, N> input;
  for (int i = 0; i < N; ++i) {
    const auto& axes = geometry.modules()[hits[i].detectorIndex].rotation;
    input[i] = {{hits[i].xGlobal, hits[i].yGlobal},   hits[i].zGlobal,   {axes[0][0], axes[0][1], axes[0][2]},
                {axes[1][0], axes[1][1], axes[1][2]}, hits[i].xerrLocal, hits[i].yerrLocal};
  }
  return detail::tracking::fitBrokenLine<N>(
      input, {static_cast<float>(MagneticField().gevPerCm()), 0.00375F, scatteringScale, 20});
}

inline detail::tracking::TrackFit singlePrecisionFit(const HitList& hits, const Geometry& geometry) {
  return hits.size() == 3 ? fitFirstHits<3>(hits, geometry) : fitFirstHits<4>(hits, geometry);
}

}  // namespace pixreco::test
