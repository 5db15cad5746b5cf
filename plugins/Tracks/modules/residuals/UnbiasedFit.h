// For each hit of a track, how far it is from a fit of the other hits.
#pragma once

#include <span>
#include <vector>

#include <pixreco/DataFormats/Tracks.h>

#include "../../src/fit/BrokenLine.h"

namespace pixreco::residuals {

/// A hit, with the third axis of its module too.
struct SensorHit : detail::tracking::FitHit {
  detail::tracking::Vector3 localZ;
};

/// A hit as its track sees it, in the frame of its module.
struct HitOnTrack {
  detail::tracking::Vector3 direction;  ///< Of the track; a unit vector.
  float residualX, residualY;           ///< The hit less the fit without it.
  float varianceX, varianceY;           ///< Of those, from the errors of the hit and of the fit.
};

/// The hits are in order from the inside out. The fit takes any number of them, with the scattering that the
/// broken-line fit assumes. Two hits do not make a circle, so the residuals of a triplet are NaN.
std::vector<HitOnTrack> fitWithoutEachHit(const Tracks::Row& track, std::span<const SensorHit> hits,
                                          const detail::tracking::FitSettings& settings);

}  // namespace pixreco::residuals
