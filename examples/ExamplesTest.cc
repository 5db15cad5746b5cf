// Tests each example on a few hits that are written out here.
#include <cmath>
#include <iostream>

#include <pixreco/DataFormats/Clusters.h>
#include <pixreco/DataFormats/Hits.h>
#include <pixreco/DataFormats/Tracks.h>
#include <pixreco/framework/ModuleTest.h>

#include "Pairs.h"
#include "TrackPairs.h"

using namespace pixreco;

namespace {

void check(bool holds, const std::string& what) {
  if (!holds) throw std::runtime_error("wrong: " + what);
}

void testBrightHits() {
  ModuleTest test("BrightHits", "{minCharge: 100}");
  test.giveRows<Hits>("hits", {{.charge = 99}, {.charge = 100}});
  for (const std::string& backend : test.backends()) check(test.run(backend).number<int>("count") == 1, "the count");
}

void testBusyEvents() {
  ModuleTest test("BusyEvents", "{minHits: 1}");
  test.giveRows<Hits>("hits", {Hits::Row{}});
  test.nextEvent();  // The second event has no hits.
  const ModuleTest::Results results = test.run("cpu");
  check(results.number<bool>("accept", 0) && !results.number<bool>("accept", 1), "the decisions");
}

void testMeanCharge() {
  ModuleTest test("MeanCharge");
  test.giveRows<Hits>("hits", {{.charge = 10}, {.charge = 15}});
  check(test.run("cpu").summary("electrons") == 12.5, "the mean");
}

void testOuterHits() {
  ModuleTest test("OuterHits", "{}", "{type: IdealConditions}");
  test.giveRows<Hits>("hits", {{.detectorIndex = 0}, {.detectorIndex = 700}});
  const ModuleTest::Results results = test.run("cpu");
  const View<const Hits> outer = results.table<Hits>("outer");
  check(outer.rows() == 1 && outer.detectorIndex(0) == 700, "the outer hits");
}

/// A cluster of one pixel.
Clusters::Row pixelAt(std::uint16_t module, std::uint16_t row, std::uint16_t column) {
  return {module, row, row, column, column, /*size*/ 1, /*charge*/ 20000};
}

void testCloseHits() {
  ModuleTest test("CloseHits", "{}", "{type: IdealConditions}");
  test.runBefore("hits", "RecHits");
  test.giveRows<Clusters>("clusters", {pixelAt(3, 50, 100), pixelAt(3, 52, 102), pixelAt(3, 50, 200)});
  check(test.run("cpu").number<int>("pairs") == 1, "the close pairs");
}

void testHitPairs() {
  ModuleTest test("HitPairs", "{window: 2000}", "{type: IdealConditions}");
  test.runBefore("hits", "RecHits");
  // Module 3 is in the first layer, and 99 is behind it in the second. Module 103 is at the end of that ladder.
  test.giveRows<Clusters>("clusters", {pixelAt(3, 80, 200), pixelAt(99, 80, 200), pixelAt(103, 80, 200)});
  for (const std::string& backend : test.backends()) {
    const ModuleTest::Results results = test.run(backend);
    const View<const Pairs> pairs = results.table<Pairs>("pairs");
    check(pairs.rows() == 1 && pairs.inner(0) == 0 && pairs.outer(0) == 1, "the pairs");
    // The two hits are at nearly the same z, so the line through them meets the beam there too.
    const float z = results.table<Hits>("hits.hits").zGlobal(0);
    check(std::abs(pairs.z0(0) - z) < 0.5F, "z0");
    std::cout << "HitPairs is right on " << backend << '\n';
  }
}

void testTrackCharge() {
  ModuleTest test("TrackCharge", "{minPt: 2}");
  test.giveRows<Hits>("hits", std::vector<Hits::Row>(4));
  test.giveRows<TrackHits>("tracks", {{0}, {1}, {1}, {2}, {3}});
  test.giveRows<Tracks>("tracks", {{.nHits = 2, .firstHit = 0, .pt = 1}, {.nHits = 3, .firstHit = 2, .pt = 3}});
  check(test.run("cpu").summary("hits on tracks") == 3, "the hits on tracks");
}

void testOppositeTracks() {
  ModuleTest test("OppositeTracks");
  test.giveRows<Tracks>("tracks", {{.charge = -1, .zip = 1}, {.charge = 1, .zip = 1.05F}, {.charge = -1, .zip = 2}});
  // The second event has many more pairs than tracks, so the GPU's tables must grow.
  constexpr std::uint32_t each = 100;
  std::vector<Tracks::Row> crowd(each, {.charge = 1});
  crowd.insert(crowd.end(), each, {.charge = -1});
  test.nextEvent();
  test.giveRows<Tracks>("tracks", crowd);
  for (const std::string& backend : test.backends()) {
    const ModuleTest::Results results = test.run(backend);
    const View<const TrackPairs> few = results.table<TrackPairs>("pairs", 0);
    check(few.rows() == 1 && few.positive(0) == 1 && few.negative(0) == 0, "the one pair");
    const View<const TrackPairs> many = results.table<TrackPairs>("pairs", 1);
    check(many.rows() == each * each, "the number of pairs");
    for (std::uint32_t row = 0; row < many.rows(); ++row) {
      check(many.positive(row) == row / each && many.negative(row) == each + row % each, "the order of the pairs");
    }
    std::cout << "OppositeTracks is right on " << backend << '\n';
  }
}

}  // namespace

int main() {
  try {
    testBrightHits();
    testBusyEvents();
    testMeanCharge();
    testOuterHits();
    testCloseHits();
    testHitPairs();
    testTrackCharge();
    testOppositeTracks();
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
