#include <algorithm>
#include <functional>
#include <map>
#include <random>
#include <set>

#include <pixreco/DataFormats/DetSets.h>

#include "support/Catch.h"
#include "support/GivenTables.h"
#include "support/RandomPixels.h"

using namespace pixreco;
using namespace pixreco::test;

namespace {

struct SoAEvent {
  explicit SoAEvent(const Tables& tables)
      : digis(rowsOf(tables.digis)),
        clusters(rowsOf(tables.clusters)),
        modules(rowsOf(tables.modules)),
        errors(rowsOf(tables.errors)) {}

  std::vector<Digis::Row> digis;
  std::vector<Clusters::Row> clusters;
  std::vector<ModuleClusters::Row> modules;
  std::vector<FedErrors::Row> errors;
};

ModuleTest::Results runDigisFromSoA(const std::string& backend, const std::vector<SoAEvent>& events,
                                    const std::string& conditions = "[]") {
  ModuleTest test("DigisFromSoA", "{errorList: [29, 31], userErrorList: [40]}", conditions);
  for (const SoAEvent& event : events) {
    if (&event != &events.front()) test.nextEvent();
    test.giveRows<Digis>("clusters", event.digis);
    test.giveRows<Clusters>("clusters", event.clusters);
    test.giveRows<ModuleClusters>("clusters", event.modules);
    test.giveRows<FedErrors>("clusters", event.errors);
  }
  return test.run(backend);
}

/// Sorts with a map, and takes each cluster's extent and sums from its pixels.
void checkDetSets(const ModuleTest::Results& results, std::size_t index, const SoAEvent& event) {
  std::map<std::uint32_t, std::vector<Digis::Row>> digisOfDetector;
  for (const Digis::Row& digi : event.digis) {
    if (digi.clus >= 0) digisOfDetector[digi.rawIdArr].push_back(digi);
  }
  HostTable<DetDigis> digis;
  HostTable<DetClusters> clusters;
  HostTable<ClusterPixels> pixels;
  for (const auto& [rawId, own] : digisOfDetector) {
    const std::uint32_t firstHit = event.modules[own.front().moduleInd].clusModuleStart;
    std::map<std::pair<std::uint16_t, std::uint32_t>, std::vector<Digis::Row>> byRowAndNumber;
    for (const Digis::Row& digi : own) {
      digis.builder().append({rawId, digi.xx, digi.yy, static_cast<std::uint16_t>(digi.pdigi >> 22)});
      byRowAndNumber[{event.clusters[firstHit + digi.clus].minRow, digi.clus}].push_back(digi);
    }
    for (const auto& [key, members] : byRowAndNumber) {
      const std::uint32_t number = key.second;
      const Clusters::Row& found = event.clusters[firstHit + number];
      const std::uint32_t firstPixel = pixels.rows();
      double weights = 0;
      double rows = 0;
      double columns = 0;
      for (const Digis::Row& digi : members) {
        pixels.builder().append({digi.xx, digi.yy, digi.adc});
        const double weight = found.charge > 0 ? digi.adc : 1;
        weights += weight;
        rows += weight * digi.xx;
        columns += weight * digi.yy;
      }
      clusters.builder().append({rawId, number, firstHit + number, firstPixel, found.size, found.charge, found.minRow,
                                 found.maxRow, found.minCol, found.maxCol, static_cast<float>(rows / weights + 0.5),
                                 static_cast<float>(columns / weights + 0.5)});
    }
  }
  CHECK(outputDifference(results, "digis", index, digis) == "");
  CHECK(outputDifference(results, "clusters", index, clusters) == "");
  CHECK(outputDifference(results, "pixels", index, pixels) == "");
}

/// Its detector ids fall as the module index rises.
Geometry mixedTelescope() { return telescope({{2048, 40}, {1, 1}, {160, 416}, {300, 300}, {8, 8}, {700, 200}}); }

/// Each is a cluster of its own, and all are in one module. The CPU orders more than 512 in another way.
std::vector<Pixels::Row> separatePixels(int count) {
  std::vector<Pixels::Row> pixels;
  for (int i = 0; i < count; ++i) pixels.push_back(pixel(3, 2 * (i % 100), 2 * (i / 100)));
  return pixels;
}

/// A cluster in the last rows of a long module, with as much charge in each pixel as it can have.
std::vector<Pixels::Row> heavyCluster(int size) {
  std::vector<Pixels::Row> pixels;
  for (int i = 0; i < size; ++i)
    pixels.push_back({0, static_cast<std::uint16_t>(2047 - i / 32), static_cast<std::uint16_t>(i % 32), 65535});
  return pixels;
}

SoAEvent smallSoAEvent() {
  return SoAEvent(reconstruct("cpu", mixedTelescope(),
                              {pixel(0, 5, 5), pixel(0, 5, 6), pixel(0, 9, 9), pixel(2, 1, 1), pixel(2, 7, 1)}));
}

}  // namespace

BACKEND_TEST("DigisFromSoA agrees with a sort by comparison") {
  const Geometry geometry = mixedTelescope();
  SiPixelClusterThresholds keepsAll = SiPixelClusterThresholds::phase2();
  keepsAll.phase2ReadoutMode = -1;  // An ADC count of 0 then gives a pixel without charge.
  keepsAll.layer1 = 0;
  keepsAll.otherLayers = 0;

  std::vector<SoAEvent> events;
  events.emplace_back(reconstruct("cpu", geometry, randomPixels(geometry, 0, 200, 3)));
  events.emplace_back(reconstruct("cpu", geometry, {}));
  events.emplace_back(reconstruct("cpu", geometry, randomPixels(geometry, 1, 200, 1), keepsAll));
  events.emplace_back(Tables{});
  const Detector& detector = idealDetector();
  const RawEvent raw = rawEventOf(pack(detector.cabling, randomPixels(detector.geometry, 3, 300, 255)));
  events.emplace_back(reconstruct("cpu", detector, raw));
  REQUIRE(std::ranges::count(events[0].digis, gpuClustering::invalidClusterId, &Digis::Row::clus) > 0);
  REQUIRE(std::ranges::count(events[2].clusters, 0U, &Clusters::Row::charge) > 0);
  events.emplace_back(reconstruct("cpu", geometry, separatePixels(512), keepsAll));
  events.emplace_back(reconstruct("cpu", geometry, separatePixels(513), keepsAll));
  // The CPU sums in 32 bits where it can, and the moment of the second cluster needs 33.
  events.emplace_back(reconstruct("cpu", geometry, heavyCluster(32), keepsAll));
  events.emplace_back(reconstruct("cpu", geometry, heavyCluster(33), keepsAll));
  REQUIRE(events.back().clusters.at(0).charge == 33 * 65535);

  forEachVectorTarget(backend, [&](const char* target) {
    const ModuleTest::Results results = runDigisFromSoA(backend, events);
    for (std::size_t i = 0; i < events.size(); ++i) {
      INFO(target << ", event " << i);
      checkDetSets(results, i, events[i]);
    }
  });
}

BACKEND_TEST("DigisFromSoA sorts many errors and lists their detectors and channels") {
  std::mt19937 random(5);
  const auto below = [&](std::uint32_t limit) -> std::uint32_t { return random() % limit; };
  const std::uint32_t types[] = {25, 29, 31, 36, 40, 200};
  SoAEvent event = smallSoAEvent();
  for (int i = 0; i < 1500; ++i) {
    const std::uint32_t rawId = below(10) == 0 ? noDetector : below(400);
    event.errors.push_back({1190 + below(170), types[below(6)], rawId, std::uint64_t{below(70)} << 26});
  }
  const ModuleTest::Results results = runDigisFromSoA(backend, {smallSoAEvent(), event}, "{type: IdealConditions}");

  std::multimap<std::uint32_t, FedErrors::Row> byDetector;
  for (const FedErrors::Row& error : event.errors) byDetector.emplace(error.rawId, error);
  HostTable<DetErrors> errors;
  HostTable<DisabledChannels> channels;
  std::set<std::uint32_t> tracking;
  std::set<std::uint32_t> user;
  for (const auto& [rawId, error] : byDetector) {
    errors.builder().append({error.rawId, error.fed, error.type, error.word});
    if (rawId == noDetector) continue;
    if (error.type == 29 || error.type == 31) tracking.insert(error.rawId);
    if (error.type == 40) user.insert(error.rawId);
    const auto link = static_cast<std::uint16_t>(error.word >> 26);
    const std::span<const Cabling::Chip> chips = idealDetector().cabling.chipsOnLink(error.fed, link);
    if (error.type != 25 || chips.empty()) continue;
    const auto [first, last] = std::ranges::minmax(chips, {}, &Cabling::Chip::number);
    channels.builder().append({error.rawId, error.fed, link, static_cast<std::uint16_t>(first.number),
                               static_cast<std::uint16_t>(last.number)});
  }
  REQUIRE(channels.rows() > 20);
  CHECK(results.table<DetErrors>("errors", 0).rows() == 0);
  CHECK(outputDifference(results, "errors", 1, errors) == "");
  CHECK(outputDifference(results, "disabledChannels", 1, channels) == "");
  CHECK(std::ranges::equal(results.table<DetIds>("trackingErrors", 1).rawId(), tracking));
  CHECK(std::ranges::equal(results.table<DetIds>("userErrors", 1).rawId(), user));
  CHECK_FAILS(runDigisFromSoA(backend, {event}), "nothing under 'conditions' provides Cabling");
}

BACKEND_TEST("DigisFromSoA refuses tables that do not belong together") {
  const std::map<std::string, std::function<void(SoAEvent&)>> damages = {
      {"a digi's module is past the table", [](SoAEvent& e) { e.digis[0].moduleInd = 6; }},
      {"a removed digi has a cluster", [](SoAEvent& e) { e.digis[0].moduleInd = gpuClustering::invalidModuleId; }},
      {"a digi's cluster is past its module's", [](SoAEvent& e) { e.digis[2].clus = 2; }},
      {"a digi's cluster is far too high", [](SoAEvent& e) { e.digis[2].clus = INT32_MAX; }},
      {"a digi is in the wrong cluster", [](SoAEvent& e) { e.digis[1].clus = 1; }},
      {"a digi is missing", [](SoAEvent& e) { e.digis[1].clus = gpuClustering::invalidClusterId; }},
      {"a digi occurs twice", [](SoAEvent& e) { e.digis.push_back(e.digis[4]); }},
      {"a module has two ids", [](SoAEvent& e) { e.digis[1].rawIdArr = 7; }},
      {"two modules have one id", [](SoAEvent& e) { e.digis[3].rawIdArr = e.digis[4].rawIdArr = e.digis[0].rawIdArr; }},
      {"a cluster's size is huge", [](SoAEvent& e) { e.clusters[0].size = UINT32_MAX; }},
      {"a cluster's size is 0", [](SoAEvent& e) { e.clusters[1].size = 0; }},
      {"a cluster's module is past the table", [](SoAEvent& e) { e.clusters[3].detectorIndex = 60000; }},
      {"a cluster is in another module", [](SoAEvent& e) { e.clusters[1].detectorIndex = 2; }},
      {"a cluster is missing", [](SoAEvent& e) { e.clusters.pop_back(); }},
      {"a module begins far too late", [](SoAEvent& e) { e.modules[2].clusModuleStart = UINT32_MAX; }},
      {"a module has far too many clusters", [](SoAEvent& e) { e.modules[5].clusInModule = UINT32_MAX; }},
      {"there are no modules", [](SoAEvent& e) { e.modules.clear(); }},
      {"there are no digis", [](SoAEvent& e) { e.digis.clear(); }}};
  const SoAEvent sound = smallSoAEvent();
  checkDetSets(runDigisFromSoA(backend, {sound}), 0, sound);
  for (const auto& [name, damage] : damages) {
    INFO(name);
    SoAEvent damaged = sound;
    damage(damaged);
    const std::string error = errorOf([&] { runDigisFromSoA(backend, {sound, damaged, sound}); });
    CHECK_CONTAINS(error, "on event 2 of run 1: the digis, clusters and modules do not belong together");
  }
}
