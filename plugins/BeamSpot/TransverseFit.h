// Where a collision is in x and y. The vertices' table has only z.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace pixreco::beam {

/// What one track says about the point (x, y) that it comes from: tip = x sin(phi) - y cos(phi).
struct Impact {
  double sinPhi, cosPhi;
  double tip;
  double variance;  ///< of tip
};

struct TransversePosition {
  double x, y;
  double varianceX, varianceY;
  std::uint32_t tracks;  ///< those that are left in the fit
};

/// Fits the point that the tracks share. While a track misses it by more than three errors, the worst is left out.
/// That does not depend on the old beam spot, so fakes and decays cannot pull the result towards it.
///
/// It gives nothing if fewer than `minTracks` are left, or if they are all parallel.
std::optional<TransversePosition> fitTransversePosition(std::vector<Impact> impacts, std::uint32_t minTracks);

}  // namespace pixreco::beam
