#pragma once

#include <pixreco/Tracks/TrackOptions.h>
#include <pixreco/conditions/Geometry.h>
#include <pixreco/conditions/MagneticField.h>

namespace pixreco::detail::tracking {

/// Throws InvalidTrackOption for the first option that makes no sense.
void checkOptions(const TrackOptions& options, const Geometry& geometry, const MagneticField& field);

/// The most hits that a chain of pairs can have if it begins with a starting pair, or 0 if there is none.
std::uint32_t longestTuple(std::vector<LayerPair> pairs, std::uint32_t layers);

}  // namespace pixreco::detail::tracking
