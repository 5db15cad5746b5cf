#pragma once

#include <pixreco/Tracks/TrackOptions.h>
#include <pixreco/conditions/Geometry.h>
#include <pixreco/conditions/MagneticField.h>

namespace pixreco::detail::tracking {

/// Throws InvalidTrackOption for the first option that makes no sense.
void checkOptions(const TrackOptions& options, const Geometry& geometry, const MagneticField& field);

}  // namespace pixreco::detail::tracking
