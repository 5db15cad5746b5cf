#pragma once

#include <string>
#include <vector>

#include "HotPixels.h"
#include "Planes.h"

namespace pixreco::testBeam {

/// All that the page shows.
struct Findings {
  std::vector<Plane> planes;
  std::size_t modules;  ///< in the geometry, which may be more than the planes
  std::uint32_t referencePlane;
  TelescopeSums sums;  ///< Its maps are without the masked pixels.

  std::vector<monitoring::HotPixel> hotPixels = {};
  std::uint64_t hitsSureToBeHot = 0;
  std::size_t maskedPixels = 0;
  std::string maskNote = {};  ///< says what became of the mask
};

}  // namespace pixreco::testBeam
