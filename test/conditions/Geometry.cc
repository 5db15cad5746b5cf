#include <pixreco/conditions/IdealDetector.h>

#include "support/Catch.h"

TEST_CASE("The geometry finds each module by its detector id") {
  for (const pixreco::Geometry& detector : {pixreco::ideal::phase1Geometry(), pixreco::ideal::phase2Geometry()}) {
    std::size_t found = 0;
    std::size_t foundWrongly = 0;
    for (std::uint32_t module = 0; module < detector.modules().size(); ++module) {
      const std::uint32_t detId = detector.modules()[module].detId;
      if (detector.moduleOf(detId) == module) ++found;
      if (detector.moduleOf(detId + 1)) ++foundWrongly;  // An id's lowest two bits are always zero.
    }
    CHECK(found == detector.modules().size());
    CHECK(foundWrongly == 0);
    CHECK(!detector.moduleOf(0));
  }
}
