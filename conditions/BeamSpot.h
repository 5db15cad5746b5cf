#pragma once

namespace pixreco {

/// The centre of the luminous region, in cm.
struct BeamSpot {
  float x = 0, y = 0, z = 0;
};

}  // namespace pixreco
