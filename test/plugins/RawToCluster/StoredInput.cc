// Input that comes from a file or from another plugin: digis for Recluster, and tables of fragments.
#include <fmt/format.h>

#include <pixreco/DataFormats/Region.h>

#include "support/Catch.h"
#include "support/DataSet.h"
#include "support/GivenTables.h"
#include "support/PlainReconstruction.h"
#include "support/RandomPixels.h"

using namespace pixreco;
using namespace pixreco::test;

namespace {

ModuleTest::Results runRecluster(const std::string& backend, const std::vector<Digis::Row>& digis,
                                 const std::string& parameters = "{}",
                                 const std::string& conditions = "{type: IdealConditions}") {
  ModuleTest test("Recluster", parameters, conditions);
  test.giveRows<Digis>("digis", digis);
  return test.run(backend);
}

RawEvent rawEventOfPixels(const std::vector<Pixels::Row>& pixels) {
  return rawEventOf(pack(idealDetector().cabling, pixels));
}

}  // namespace

BACKEND_TEST("Recluster with masks gives what the raw data would have given") {
  // These modules cover every way in which the chips are mounted.
  const std::vector<std::uint32_t> maskedModules = {0, 7, 96, 103, 1200, 1855};
  std::vector<Pixels::Row> pixels = randomPixels(idealDetector().geometry, 1, 150, 255);
  std::string badChips;
  for (const std::uint32_t module : maskedModules) {
    for (std::uint32_t area = 0; area < 16; ++area) pixels.push_back(pixel(module, area / 8 * 80, area % 8 * 52));
    badChips += fmt::format("{{module: {0}, chip: 1}}, {{module: {0}, chip: 11}}, ", module);
  }
  std::vector<Cabling::Chip> chips(idealDetector().cabling.chips().begin(), idealDetector().cabling.chips().end());
  for (Cabling::Chip& chip : chips) {
    chip.skipped = std::ranges::count(maskedModules, chip.module) > 0 && (chip.number == 1 || chip.number == 11);
  }
  const auto feds = idealDetector().cabling.fedIds();
  const Detector masked{{{feds.begin(), feds.end()}, chips}, idealDetector().gains, idealDetector().geometry};
  const RawEvent raw = rawEventOfPixels(pixels);
  const Tables wanted = plainReconstruction(masked, raw, {.noisy = {{1200, 0, 0}}});

  const Tables earlier = reconstruct("cpu", idealDetector(), raw, {.layer1 = 50000, .otherLayers = 50000});
  REQUIRE(earlier.clusters.rows() < wanted.clusters.rows());
  const ModuleTest::Results again =
      runRecluster(backend, rowsOf(earlier.digis),
                   fmt::format("{{badChips: [{}], noisyPixels: {{module: 1200, row: 0, col: 0}}}}", badChips));
  CHECK(outputDifference(again, "digis", 0, wanted.digis) == "");
  CHECK(outputDifference(again, "clusters", 0, wanted.clusters) == "");
  CHECK(outputDifference(again, "modules", 0, wanted.modules) == "");
  CHECK(outputDifference(again, "counts", 0, HostTable<Counts>{wanted.counts}) == "");
  CHECK(again.table<FedErrors>("errors").rows() == 0);
}

TEST_CASE("Recluster knows chips only in a Phase-1 geometry") {
  CHECK_FAILS(runRecluster("cpu", {}, "{badChips: {module: 1, chip: 1}}", "{type: IdealPhase2Conditions}"),
              "only a Phase-1 geometry has chips");
}

BACKEND_TEST("Recluster refuses digis that contradict themselves or the geometry") {
  const Digis::Row sound = reconstruct("cpu", idealDetector(), rawEventOfPixels({pixel(9, 20, 30)})).digis.view()[0];
  const auto clustersWith = [&](auto change) {
    Digis::Row digi = sound;
    change(digi);
    return runRecluster(backend, {digi}).table<Clusters>("clusters").rows();
  };
  CHECK(clustersWith([](Digis::Row& digi) { digi.moduleInd = 60000; }) == 1);
  CHECK_FAILS(clustersWith([](Digis::Row& digi) { digi.pdigi += 1000 << 11; }), "pdigi has another row or column");
  CHECK_FAILS(clustersWith([](Digis::Row& digi) { digi.xx = 21; }), "pdigi has another row or column");
  CHECK_FAILS(clustersWith([](Digis::Row& digi) { digi.yy = 416; }), "the geometry has no row, column or detector");
  CHECK_FAILS(clustersWith([](Digis::Row& digi) { digi.rawIdArr = 5; }), "the geometry has no row, column or detector");
}

BACKEND_TEST("A fragment outside the event's bytes or listed twice fails the event") {
  const RawEvent raw = rawEventOfPixels({pixel(9, 20, 30)});
  const FedFragments::Row sound = raw.fragments()[0];
  std::vector<FedBytes::Row> bytes;
  for (const std::uint8_t byte : raw.bytes().byte()) bytes.push_back({byte});
  const auto clustersOf = [&](const std::vector<FedFragments::Row>& fragments) {
    ModuleTest test("RawToCluster", "{}", "{type: IdealConditions}");
    test.giveRows<FedFragments>("raw", fragments);
    test.giveRows<FedBytes>("raw", bytes);
    return test.run(backend).table<Clusters>("clusters").rows();
  };
  CHECK(clustersOf({sound, {.fed = 5, .offset = 1000, .size = 8}}) == 1);
  CHECK_FAILS(clustersOf({{sound.fed, 8, sound.size}}), "outside the event's bytes");
  CHECK_FAILS(clustersOf({{sound.fed, UINT32_MAX, sound.size}}), "outside the event's bytes");
  CHECK_FAILS(clustersOf({sound, sound}), "lists a pixel FED twice");

  ModuleTest selection("SelectFeds", "{}", "{type: IdealConditions}");
  selection.giveRows<FedFragments>("raw", {{sound.fed, 8, sound.size}});
  selection.giveRows<FedBytes>("raw", bytes);
  selection.giveRows<Region>("region", {{9}});
  CHECK_FAILS(selection.run("cpu"), "outside the event's bytes");
}

BACKEND_TEST("The clusters that fail the cut are counted but removed duplicates are not") {
  const RawEvent raw = rawEventOfPixels({pixel(9, 1, 1, 200), pixel(9, 5, 5, 0), pixel(9, 5, 6, 0), pixel(9, 9, 9, 0),
                                         pixel(700, 1, 1, 0), pixel(700, 7, 7, 200), pixel(700, 7, 7, 200)});
  const ModuleTest::Results results = runRecluster(backend, rowsOf(reconstruct("cpu", idealDetector(), raw).digis));
  CHECK(results.table<Clusters>("clusters").rows() == 1);
  CHECK(results.number<std::uint32_t>("rejected") == 3);
}

TEST_CASE("The summary warns if most clusters fail the cut") {
  const DataSet data({pack(idealDetector().cabling, {pixel(700, 1, 1), pixel(700, 5, 5), pixel(700, 9, 9, 0)})});
  const std::string job = "run phase1 --backend cpu --data " + data.path();
  const CommandResult usual = command(job);
  REQUIRE(usual.status == 0);
  CHECK((usual.out + usual.err).find("charge cut") == std::string::npos);
  const CommandResult strict = command(job + " --set clusters.clusterThreshold_otherLayers=1000000");
  CHECK(strict.status == 0);
  CHECK_CONTAINS(strict.out + strict.err, "100 % of the clusters fail the charge cut");
}
