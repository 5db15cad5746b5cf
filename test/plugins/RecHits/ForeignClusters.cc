#include <cmath>

#include "support/Catch.h"
#include "support/GivenTables.h"

using namespace pixreco;
using namespace pixreco::test;

BACKEND_TEST("RecHits refuses clusters that the geometry cannot have") {
  const auto hitsOf = [&](const Clusters::Row& last) {
    ModuleTest test("RecHits", "{}", "{type: IdealConditions}");
    test.giveRows<Clusters>("clusters", {{.detectorIndex = 5}, {.detectorIndex = 5}, last});
    return test.run(backend).table<Hits>("hits").rows();
  };
  CHECK(hitsOf({.detectorIndex = 1855, .maxRow = 159, .maxCol = 415, .imbalanceX = -1, .eighthsX = 8}) == 3);

  CHECK_FAILS(hitsOf({.detectorIndex = 1856}), "in one that the geometry lacks");
  CHECK_FAILS(hitsOf({.detectorIndex = 4}), "not in the order of their modules");
  const std::string malformed = "a cluster does not lie within its module";
  CHECK_FAILS(hitsOf({.detectorIndex = 5, .maxRow = 160}), malformed);
  CHECK_FAILS(hitsOf({.detectorIndex = 6, .maxCol = 416}), malformed);
  CHECK_FAILS(hitsOf({.detectorIndex = 5, .minCol = 2, .maxCol = 1}), malformed);
  CHECK_FAILS(hitsOf({.detectorIndex = 5, .imbalanceY = 1.5F}), malformed);
  CHECK_FAILS(hitsOf({.detectorIndex = 5, .imbalanceX = NAN}), malformed);
  CHECK_FAILS(hitsOf({.detectorIndex = 5, .eighthsY = 9}), malformed);
}
