#include <cmath>

#include <pixreco/DataFormats/Tracks.h>
#include <pixreco/framework/ModuleTest.h>

#include "support/Catch.h"

using namespace pixreco;

namespace {

bool tracksPass(const std::string& parameters, const std::vector<Tracks::Row>& tracks) {
  ModuleTest test("RowFilter", parameters);
  test.giveRows<Tracks>("table", tracks);
  return test.run("cpu").number<bool>("accept");
}

}  // namespace

TEST_CASE("A RowFilter's range includes its ends and leaves out NaN") {
  CHECK(tracksPass("{where: {pt: [0.1, 0.1]}}", {{.pt = 0.1F}}));
  CHECK_FALSE(tracksPass("{where: {pt: {max: 0.1}}}", {{.pt = std::nextafter(0.1F, 1.0F)}}));
  CHECK_FALSE(tracksPass("{where: {pt: {min: 2}}}", {{.pt = NAN}}));
  CHECK(tracksPass("{where: {charge: {max: -0.5}}}", {{.charge = 1}, {.charge = -1}}));
  CHECK_FALSE(tracksPass("{where: {nHits: {min: 3.5}}}", {{.nHits = 3}}));
}

TEST_CASE("A RowFilter refuses settings that are wrong or that no event could pass") {
  CHECK_FAILS(tracksPass("{where: {pT: {min: 2}}}", {}), "where.pT: Tracks has no such column; it has quality, ");
  CHECK_FAILS(tracksPass("{where: {pt: 2}}", {}), "where.pt: expected [min, max], {min: X} or {max: X}");
  CHECK_FAILS(tracksPass("{where: {pt: {mim: 2}}}", {}), "did you mean 'min'?");
  CHECK_FAILS(tracksPass("{where: {pt: [3, 2]}}", {}), "where.pt: its min is above its max");
  CHECK_FAILS(tracksPass("{minRows: 2, maxRows: 1}", {}), "maxRows: it is below minRows");
  CHECK_FAILS(ModuleTest("Prescale", "{every: 0}").run("cpu"), "every: 0 is out of range");
}
