// Tests each example on a few hits that are written out here.
#include <iostream>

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

void testHitPairs() {
  ModuleTest test("HitPairs");
  test.giveRows<Hits>("hits",
                      {{.zGlobal = 4, .rGlobal = 3}, {.zGlobal = 8, .rGlobal = 7}, {.zGlobal = 40, .rGlobal = 7}});
  test.giveRows<AzimuthOrder>("hits", {{0}, {1}, {2}});
  // All hits are in the first azimuth bin of their layer: hit 0 in the first layer, and hits 1 and 2 in the second.
  // Each row says where a bin's hits begin, and the last gives the number of hits.
  std::vector<AzimuthBins::Row> bins = {{0}};
  bins.insert(bins.end(), AzimuthIndex::binsPerLayer, AzimuthBins::Row{1});
  bins.insert(bins.end(), AzimuthIndex::binsPerLayer, AzimuthBins::Row{3});
  test.giveRows<AzimuthBins>("hits", bins);
  for (const std::string& backend : test.backends()) {
    const ModuleTest::Results results = test.run(backend);
    const View<const Pairs> pairs = results.table<Pairs>("pairs");
    check(pairs.rows() == 1 && pairs.inner(0) == 0 && pairs.outer(0) == 1 && pairs.z0(0) == 1, "the pairs");
    std::cout << "HitPairs is right on " << backend << '\n';
  }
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
    testHitPairs();
    testOppositeTracks();
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
