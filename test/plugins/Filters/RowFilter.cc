#include <cmath>

#include <pixreco/DataFormats/Tracks.h>
#include <pixreco/framework/ModuleTest.h>

#include "support/Catch.h"

using namespace pixreco;
using namespace pixreco::test;

namespace {

bool tracksPass(const std::string& backend, const std::string& parameters, const std::vector<Tracks::Row>& tracks) {
  ModuleTest test("RowFilter", parameters);
  test.giveRows<Tracks>("table", tracks);
  return test.run(backend).number<bool>("accept");
}

/// Event n has n % 7 rows. Their `small` counts from 0, and their `value` is 10 n + small.
constexpr const char* countingJob = R"(
source: {type: Counter, events: 14}
modules:
  copy: {type: Repeat, in: source}
  filter: {type: RowFilter, table: copy.out}
outputs:
  tables: {rows: copy.rows}
  when: filter
options: {batch: 5, streams: 3}
)";

}  // namespace

BACKEND_TEST("A RowFilter counts the rows within its ranges") {
  using Events = std::vector<double>;
  const auto passing = [&](const std::vector<std::string>& changes) {
    return runJob(countingJob, backend, changes).eventIds["event"];
  };
  CHECK(passing({}) == Events{1, 2, 3, 4, 5, 6, 8, 9, 10, 11, 12, 13});
  CHECK(passing({"filter.maxRows=1"}) == Events{1, 7, 8, 14});
  CHECK(passing({"filter.where={small: {min: 2}}", "filter.minRows=2", "filter.maxRows=3"}) == Events{4, 5, 11, 12});
  // One row must be within both ranges.
  CHECK(passing({"filter.where={small: [3, 4], value: {max: 112}}"}) == Events{4, 5, 6});
  CHECK(passing({"filter.table=copy.rows", "filter.where={value: [6, 6]}"}) == Events{6, 13});
  CHECK(passing({"even.type=Prescale", "even.every=2", "filter.when=not even", "filter.maxRows=1"}) == Events{1, 7});
}

BACKEND_TEST("A RowFilter's range includes its ends and leaves out NaN") {
  CHECK(tracksPass(backend, "{where: {pt: [0.1, 0.1]}}", {{.pt = 0.1F}}));
  CHECK_FALSE(tracksPass(backend, "{where: {pt: {max: 0.1}}}", {{.pt = std::nextafter(0.1F, 1.0F)}}));
  CHECK_FALSE(tracksPass(backend, "{where: {pt: {min: 2}}}", {{.pt = NAN}}));
  CHECK(tracksPass(backend, "{where: {charge: {max: -0.5}}}", {{.charge = 1}, {.charge = -1}}));
  CHECK_FALSE(tracksPass(backend, "{where: {nHits: {min: 3.5}}}", {{.nHits = 3}}));
}

BACKEND_TEST("A RowFilter refuses settings that are wrong or that no event could pass") {
  CHECK_FAILS(tracksPass(backend, "{where: {pT: {min: 2}}}", {}),
              "where.pT: Tracks has no such column; it has quality, ");
  CHECK_FAILS(tracksPass(backend, "{where: {pt: 2}}", {}), "where.pt: expected [min, max], {min: X} or {max: X}");
  CHECK_FAILS(tracksPass(backend, "{where: {pt: {mim: 2}}}", {}), "did you mean 'min'?");
  CHECK_FAILS(tracksPass(backend, "{where: {pt: [3, 2]}}", {}), "where.pt: its min is above its max");
  CHECK_FAILS(tracksPass(backend, "{minRows: 2, maxRows: 1}", {}), "maxRows: it is below minRows");
  CHECK_FAILS(ModuleTest("Prescale", "{every: 0}").run("cpu"), "every: 0 is out of range");
}
