#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include <pixreco/conditions/BeamSpot.h>
#include <pixreco/framework/ModuleTest.h>

#include "PlainTracking.h"
#include "StoredTracks.h"
#include "support/Catch.h"

using namespace pixreco;
using namespace pixreco::test;

namespace {

/// One of the tracking's configurations, on three simulated events.
std::string onSimulation(const std::string& configuration) {
  return fmt::format(
      "include: {}\nsource: {{type: Simulation, pileUp: 6}}\nconditions: {{type: IdealConditions}}\n"
      "options: {{maxEvents: 3}}\n",
      configuration);
}

std::string refusalOf(const std::string& change) {
  return errorOf([&] { runJob(onSimulation("tracks"), "cpu", {change}); });
}

}  // namespace

BACKEND_TEST("The configurations give the tracks of a brute-force search") {
  for (const TrackMode mode : {TrackMode::Quadruplets, TrackMode::Triplets}) {
    const char* name = mode == TrackMode::Triplets ? "triplets" : "tracks";
    const JobResult job = runJob(onSimulation(name), backend, {"outputs.tables.hits=hits"});
    REQUIRE(job.error.empty());
    CHECK(job.files.size() == 5);
    for (const int event : {1, 2, 3}) {
      const PlainTracks want = plainTracks(storedHits(job.table("hits"), event), phase1Options(mode));
      CHECK(want.kept.size() > 5);
      CHECK(storedChains(job, event) == want.kept);
      CHECK(job.table("trackCounts").at("nTuples").at(event - 1) == want.tuples);
    }
    CHECK(job.table("vertices").at("z").size() > 3);
  }
}

BACKEND_TEST("Tracks and vertices do not depend on the back end or the schedule") {
  const auto filesOf = [](const std::string& where, int threads, int streams, int batch) {
    const JobResult job =
        runJob(onSimulation("triplets"), where,
               {"options.maxEvents=6", "options.poisonMemory=true", fmt::format("options.threads={}", threads),
                fmt::format("options.streams={}", streams), fmt::format("options.batch={}", batch)});
    REQUIRE(job.error.empty());
    return job.files;
  };
  const auto want = filesOf("cpu", 1, 1, 1);
  CHECK(filesOf(backend, 2, 3, 1) == want);
  CHECK(filesOf(backend, 1, 2, 4) == want);
}

BACKEND_TEST("Damaged events give the same tracks on both back ends") {
  const std::vector<std::string> damage = {"damaged.type=Corrupt", "damaged.raw=source", "clusters.raw=damaged",
                                           "options.maxEvents=8"};
  std::vector<std::string> inBatches = damage;
  inBatches.emplace_back("options.batch=3");
  const JobResult want = runJob(onSimulation("triplets"), "cpu", damage);
  REQUIRE(want.error.empty());
  CHECK(want.table("tracks").at("pt").size() > 50);
  CHECK(runJob(onSimulation("triplets"), backend, inBatches).files == want.files);
}

BACKEND_TEST("An event past the limit on tuples fails by name and can be skipped") {
  const std::vector<double> tuples = runJob(onSimulation("tracks"), backend).table("trackCounts").at("nTuples");
  const auto busiest = std::ranges::max_element(tuples);
  const std::uint64_t event = 1 + busiest - tuples.begin();
  const std::string limit = fmt::format("tracks.maxTuples={}", *busiest - 1);
  CHECK_CONTAINS(runJob(onSimulation("tracks"), backend, {limit}).error,
                 fmt::format("'tracks' (PixelTracks) failed on event {} of run 1: the event has more tuples", event));

  const JobResult skipping = runJob(onSimulation("tracks"), backend, {limit, "options.onError=skip"});
  CHECK(skipping.skipped == std::vector{event});
  CHECK(skipping.table("trackCounts").at("nTuples").size() == 2);
}

BACKEND_TEST("An event that a filter rejects has no tracks") {
  const JobResult all = runJob(onSimulation("tracks"), backend, {"outputs.tables.hits=hits"});
  const std::vector<double> hitEvents = all.table("hits").at("event");
  const std::vector<std::int64_t> hits = {std::ranges::count(hitEvents, 1), std::ranges::count(hitEvents, 2),
                                          std::ranges::count(hitEvents, 3)};
  const std::string plugins = fmt::format("plugins: [{}]\n", (buildFolder() / "examples/Examples.so").string());
  const JobResult filtered = runJob(onSimulation("tracks") + plugins, backend,
                                    {"busy.type=BusyEvents", "busy.hits=hits",
                                     fmt::format("busy.minHits={}", std::ranges::max(hits)), "tracks.when=busy"});
  REQUIRE(filtered.error.empty());
  for (const int event : {1, 2, 3}) {
    const bool passes = hits[event - 1] == std::ranges::max(hits);
    CHECK(storedChains(filtered, event) == (passes ? storedChains(all, event) : std::vector<HitChain>()));
  }
}

TEST_CASE("Nearly empty events after a busy one give empty tables") {
  ModuleTest test("PixelTracks",
                  "{pairs: {a: {layers: [0, 1], window: 522, maxDr: 20, start: true}, "
                  "b: {layers: [1, 2], window: 522, maxDr: 20}, c: {layers: [2, 3], window: 626, maxDr: 20}}}",
                  "{type: IdealConditions}");
  const HitList track = hitsOf({});
  test.giveRows<Hits>("hits", randomEvent(1, 300, 30));
  for (const int hits : {0, 1, 2, 4}) {
    test.nextEvent();
    test.giveRows<Hits>("hits", {track.begin(), track.begin() + hits});
  }
  for (const std::string& backend : test.backends()) {
    const ModuleTest::Results results = test.run(backend);
    CHECK(results.table<Tracks>("tracks", 0).rows() > 30);
    for (const int event : {1, 2, 3}) {
      CHECK(results.table<Tracks>("tracks", event).rows() == 0);
      CHECK(results.table<TrackHits>("trackHits", event).rows() == 0);
      CHECK(results.table<TrackCounts>("counts", event).nTuples(0) == 0);
    }
    CHECK(std::ranges::equal(results.table<TrackHits>("trackHits", 4).hit(), std::vector{0U, 1U, 2U, 3U}));
  }
}

TEST_CASE("Tracks count from the beam spot") {
  const Folder data;
  REQUIRE(command(fmt::format("run simulate --data {} --max-events 2 --set source.pileUp=4", data.path())).status == 0);
  const auto verticesWith = [&](BeamSpot beamSpot) {
    std::string bytes = readFile(data / "beamspot.bin");
    bytes.replace(0, sizeof(beamSpot), reinterpret_cast<const char*>(&beamSpot), sizeof(beamSpot));
    data.write("beamspot.bin", bytes);
    return runJob("include: tracks\n\n", "cpu", {"options.data=" + data.path()});
  };
  const JobResult centred = verticesWith({0, 0, 0});
  const JobResult movedInZ = verticesWith({0, 0, 2});
  CHECK(std::abs(movedInZ.table("vertices").at("z").at(0) + 2 - centred.table("vertices").at("z").at(0)) < 1e-3);

  // From a beam spot 1 mm away in x, the tracks seem to come from x = -1 mm.
  const Csv tracks = verticesWith({0.1F, 0, 0}).table("tracks");
  std::vector<double> residuals;
  for (std::size_t i = 0; i < tracks.at("tip").size(); ++i) {
    residuals.push_back(std::abs(tracks.at("tip")[i] + 0.1 * std::sin(tracks.at("phi")[i])));
  }
  REQUIRE(residuals.size() > 10);
  std::ranges::sort(residuals);
  CHECK(residuals[residuals.size() / 2] < 0.01);
}

TEST_CASE("Wrong pairs and lists are refused by key") {
  const std::string pair = "tracks.pairs.plus1-plus2";
  CHECK_CONTAINS(refusalOf(pair + ".layers=[4, 10]"), pair + ": there is no layer 10; the geometry has 0 to 9");
  CHECK_CONTAINS(refusalOf(pair + ".layers=[5, 4]"), pair + ": it points inwards");
  CHECK_CONTAINS(refusalOf(pair + ".layers=[4, 4]"), pair + ": it joins layer 4 to itself, which is a cycle");
  CHECK_CONTAINS(refusalOf(pair + ".layers=[0, 1]"), pair + ": an earlier pair also joins layers 0 and 1");
  CHECK_CONTAINS(refusalOf(pair + ".layers=[4]"), pair + ".layers: expected [inner layer, outer layer]");
  CHECK_CONTAINS(refusalOf(pair + ".innerZ=[1, 2, 3]"), pair + ".innerZ: expected [lowest, highest]");
  CHECK_CONTAINS(refusalOf(pair + ".innerZ=[2, 1]"), pair + ": its innerZ ends before it begins");
  CHECK_CONTAINS(refusalOf(pair + ".window=20000"), pair + ": its window is more than 16384");
  CHECK_CONTAINS(refusalOf(pair + ".windw=500"), "window");
  CHECK_CONTAINS(refusalOf("tracks.maxDca=[0.1, 0.2]"),
                 "tracks.maxDca: it has 2 values; give one for each of the 10 layers");
  CHECK_CONTAINS(refusalOf("tracks.chi2Polynomial=[1]"), "tracks.chi2Polynomial: expected four coefficients");
  CHECK_CONTAINS(refusalOf("tracks.minHits=7"), "tracks.minHits: the pairs allow no track of more than 6 hits");
  CHECK_CONTAINS(refusalOf("conditions.field=0"), "conditions.field: tracks cannot be measured without a field");
}

BACKEND_TEST("The configurations for Run 3 and Phase-2 find tracks and vertices") {
  const JobResult run3 = runJob(
      "include: [tracks-run3]\nremove: [modules.clusters]\n"
      "modules: {clusters: {type: RawToCluster, raw: source}}\n"
      "source: {type: Simulation, pileUp: 6}\nconditions: {type: IdealConditions}\n",
      backend, {"options.maxEvents=2"});
  const JobResult phase2 = runJob(
      "include: tracks-phase2\nsource: {type: Phase2Simulation, pileUp: 6}\n"
      "conditions: {type: IdealPhase2Conditions}\n",
      backend, {"options.maxEvents=2"});
  for (const JobResult* job : {&run3, &phase2}) {
    REQUIRE(job->error.empty());
    CHECK(job->table("tracks").at("pt").size() > 20);
    CHECK(job->table("vertices").at("z").size() > 2);
  }
  CHECK(std::ranges::min(run3.table("tracks").at("nHits")) == 3);
  CHECK(std::ranges::max(phase2.table("tracks").at("nHits")) > 6);
}

TEST_CASE("validate checks the tuples and vertices where the data set has their counts") {
  const Folder data;
  REQUIRE(command(fmt::format("run simulate --data {} --max-events 2 --set source.pileUp=4", data.path())).status == 0);
  const auto validate = [&] { return runJob("include: validate\n\n", "cpu", {"options.data=" + data.path()}); };
  CHECK(validate().results.at("trackValidator").at("events whose tuples match") == 0);

  const JobResult job = runJob("include: triplets\n\n", "cpu", {"options.data=" + data.path()});
  const std::vector<double> tuples = job.table("trackCounts").at("nTuples");
  const std::vector<double> vertexEvents = job.table("vertices").at("event");
  const auto write = [&](const char* name, double first, double second) {
    const std::uint32_t counts[] = {static_cast<std::uint32_t>(first), static_cast<std::uint32_t>(second)};
    data.write(name, {reinterpret_cast<const char*>(counts), sizeof(counts)});
  };
  write("tracks.bin", tuples[0], tuples[1]);
  write("vertices.bin", std::ranges::count(vertexEvents, 1), std::ranges::count(vertexEvents, 2) + 1);
  CHECK(validate().results.at("trackValidator").at("events whose vertices match") == 2);

  write("vertices.bin", std::ranges::count(vertexEvents, 1), std::ranges::count(vertexEvents, 2) + 2);
  CHECK_CONTAINS(validate().error, "vertices.bin: expected");
  write("tracks.bin", 1.1 * tuples[0] + 1, tuples[1]);
  CHECK_CONTAINS(validate().error, "tracks.bin: expected");
}
