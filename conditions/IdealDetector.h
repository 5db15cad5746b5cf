// Detectors with the real ones' layers, module counts and sensors, in regular positions. They need no file.
#pragma once

#include <pixreco/conditions/Cabling.h>
#include <pixreco/conditions/Gains.h>
#include <pixreco/conditions/Geometry.h>

namespace pixreco::ideal {

Geometry phase1Geometry();
Cabling phase1Cabling();
Gains phase1Gains();

/// The inner tracker: 4000 modules in 28 layers.
Geometry phase2Geometry();

}  // namespace pixreco::ideal
