// The clustering of small events, and with distances, the pixel and seed thresholds, and planes.
#include <fmt/format.h>

#include <random>

#include <pixreco/conditions/IdealDetector.h>

#include "support/Catch.h"
#include "support/GivenTables.h"
#include "support/PlainReconstruction.h"
#include "support/RandomPixels.h"

using namespace pixreco;
using namespace pixreco::test;

namespace {

constexpr const char* chargeAsItIs = "phase2ReadoutMode: -1, electronPerADCGain: 1";

ModuleTest::Results clusterEvents(const std::string& backend, const std::string& parameters,
                                  const std::vector<std::vector<Pixels::Row>>& events) {
  ModuleTest test("DigiToCluster", '{' + parameters + '}', "{type: IdealConditions}");
  for (const std::vector<Pixels::Row>& pixels : events) {
    if (&pixels != &events.front()) test.nextEvent();
    test.giveRows<Pixels>("pixels", pixels);
  }
  return test.run(backend);
}

/// A module with too many pixels for the GPU's shared memory. Some of them occur twice.
std::vector<Pixels::Row> crowdedModule() {
  std::mt19937 random(7);
  std::vector<Pixels::Row> pixels;
  for (int i = 0; i < 4000; ++i) {
    const std::uint16_t row = random() % 160;
    const std::uint16_t column = random() % 416;
    const std::uint16_t adc = random() % 256;
    pixels.push_back({.module = 0, .row = row, .col = column, .adc = adc});
  }
  return pixels;
}

/// Compares events from empty to large with the flood fill.
void checkAgainstFloodFill(const std::string& backend, PlainOptions options, const std::string& parameters) {
  INFO(parameters);
  options.thresholds = {
      .layer1 = 100, .otherLayers = 200, .electronPerADCGain = 1, .phase2ReadoutMode = -1, .keepAtThreshold = true};
  const Geometry& geometry = idealDetector().geometry;
  std::vector<std::vector<Pixels::Row>> events;
  for (const int patches : {0, 1, 2, 5, 150}) events.push_back(randomPixels(geometry, patches + 1, patches, 255));
  REQUIRE(events.back().size() > geometry.modules().size());
  events.push_back(crowdedModule());

  const auto results = clusterEvents(
      backend,
      fmt::format("{}, clusterThreshold_layer1: 100, clusterThreshold_otherLayers: 200, removeDuplicates: {}, {}",
                  chargeAsItIs, options.removeDuplicates, parameters),
      events);
  for (std::size_t event = 0; event < events.size(); ++event) {
    INFO("event " << event);
    const Tables plain = plainReconstruction(geometry, events[event], options);
    CHECK(outputDifference(results, "digis", event, plain.digis) == "");
    CHECK(outputDifference(results, "clusters", event, plain.clusters) == "");
    CHECK(outputDifference(results, "modules", event, plain.modules) == "");
    CHECK(outputDifference(results, "counts", event, HostTable<Counts>{plain.counts}) == "");
  }
}

template <class T>
std::vector<int> valuesOf(std::span<const T> column) {
  return {column.begin(), column.end()};
}

}  // namespace

BACKEND_TEST("Cluster rules agree with a flood fill") {
  checkAgainstFloodFill(backend, {}, "");
  checkAgainstFloodFill(backend, {.removeDuplicates = false, .morphing = {0, 1855}},
                        "morphing: true, morphingRegion: [0, 1855]");
  checkAgainstFloodFill(backend, {.rowDistance = 2, .columnDistance = 2}, "distance: 2");
  checkAgainstFloodFill(backend, {.removeDuplicates = false, .rowDistance = 5, .columnDistance = 0},
                        "distance: {rows: 5, cols: 0}");
  checkAgainstFloodFill(backend, {.removeDuplicates = false, .rowDistance = 0, .columnDistance = 3},
                        "distance: {rows: 0, cols: 3}");
  checkAgainstFloodFill(backend, {.pixelThreshold = 90, .seedThreshold = 220},
                        "pixelThreshold: 90, seedThreshold: 220");
  checkAgainstFloodFill(backend, {.removeDuplicates = false, .pixelThreshold = 90}, "pixelThreshold: 90");
  checkAgainstFloodFill(backend, {.morphing = {0, 1855}, .pixelThreshold = 60},
                        "morphing: true, morphingRegion: [0, 1855], pixelThreshold: 60");
  checkAgainstFloodFill(backend,
                        {.removeDuplicates = false, .morphing = {0, 1855}, .rowDistance = 3, .pixelThreshold = 150},
                        "morphing: true, morphingRegion: [0, 1855], distance: {rows: 3}, pixelThreshold: 150");
}

BACKEND_TEST("Cluster rules keep a charge that equals the pixel or the seed threshold") {
  const auto results = clusterEvents(
      backend, fmt::format("{}, clusterThreshold_layer1: 0, pixelThreshold: 10, seedThreshold: 20", chargeAsItIs),
      {{pixel(0, 5, 5, 20), pixel(0, 5, 6, 10), pixel(0, 5, 7, 9), pixel(0, 5, 8, 19), pixel(0, 5, 9, 19)}});
  const View<const Digis> digis = results.table<Digis>("digis");
  CHECK(valuesOf(digis.clus()) == std::vector{0, 0, -9999, -9999, -9999});
  CHECK(valuesOf(digis.adc()) == std::vector{20, 10, 9, 19, 19});
  CHECK(results.number<std::uint32_t>("rejected") == 0);
}

BACKEND_TEST("Cluster rules reach across a whole module but not into the next") {
  const auto results = clusterEvents(backend, "distance: 1000",
                                     {{pixel(0, 0, 0), pixel(0, 159, 415), pixel(0, 159, 0), pixel(1, 0, 0)}});
  CHECK(valuesOf(results.table<Clusters>("clusters").size()) == std::vector{3, 1});
}

BACKEND_TEST("Cluster rules of a plane hold for that module alone") {
  const auto results = clusterEvents(
      backend,
      "phase2ReadoutMode: -1, electronPerADCGain: 2, clusterThreshold_layer1: 50, pixelThreshold: 5, planes: ["
      "{module: 1, gain: 1.5, offset: -10}, {module: 2, offset: 7, clusterThreshold: 9}, "
      "{module: 3, pixelThreshold: 31}, {module: 4, seedThreshold: 61}, {module: 5, gain: 1000}]",
      {{pixel(0, 1, 1, 30), pixel(0, 9, 9, 1), pixel(1, 1, 1, 41), pixel(1, 1, 2, 2), pixel(2, 1, 1, 1),
        pixel(3, 1, 1, 30), pixel(3, 1, 2, 15), pixel(4, 1, 1, 30), pixel(5, 1, 1, 100)}});
  CHECK(valuesOf(results.table<Digis>("digis").adc()) == std::vector{60, 2, 51, 0, 9, 60, 30, 60, 65535});
  const View<const Clusters> clusters = results.table<Clusters>("clusters");
  CHECK(valuesOf(clusters.detectorIndex()) == std::vector{0, 1, 2, 3, 5});
  CHECK(valuesOf(clusters.charge()) == std::vector{60, 51, 9, 60, 65535});
}

TEST_CASE("Cluster rules that make no sense are refused") {
  const auto start = [](const std::string& parameters) { clusterEvents("cpu", parameters, {{}}); };
  CHECK_FAILS(start("distance: -1"), "must be from 0 to 1000");
  CHECK_FAILS(start("distance: {rows: 1001}"), "must be from 0 to 1000");
  CHECK_FAILS(start("distance: 1.5"), "1.5");
  CHECK_FAILS(start("distance: {columns: 2}"), "cols");
  CHECK_FAILS(start("planes: [{module: 1856}]"), "must be from 0 to 1855");
  CHECK_FAILS(start("planes: [{module: 1}, {module: 1}]"), "module 1 is listed twice");
  CHECK_FAILS(start("planes: [{gain: 2}]"), "module");
  CHECK_FAILS(start("planes: [{module: 1, gain: -2}]"), "-2 is out of range");
}

BACKEND_TEST("Cluster rules hold for raw data too") {
  const RawEvent event = rawEventOf(pack(idealDetector().cabling, randomPixels(idealDetector().geometry, 3, 40, 255)));
  ModuleTest test("RawToCluster", "{pixelThreshold: 5000, seedThreshold: 25000}", "{type: IdealConditions}");
  test.giveRows<FedFragments>("raw", rowsOf(event.fragments()));
  test.giveRows<FedBytes>("raw", rowsOf(event.bytes()));
  const Tables plain = plainReconstruction(idealDetector(), event, {.pixelThreshold = 5000, .seedThreshold = 25000});
  CHECK(plain.clusters.rows() > 0);
  CHECK(plain.clusters.rows() != plainReconstruction(idealDetector(), event).clusters.rows());
  const ModuleTest::Results results = test.run(backend);
  CHECK(outputDifference(results, "digis", 0, plain.digis) == "");
  CHECK(outputDifference(results, "clusters", 0, plain.clusters) == "");
}
