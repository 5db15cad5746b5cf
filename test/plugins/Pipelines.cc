// Whole jobs on simulated events.
#include <fmt/format.h>

#include <cmath>
#include <cstring>
#include <numeric>
#include <set>

#include <pixreco/conditions/IdealDetector.h>

#include "support/Catch.h"

using namespace pixreco::test;

namespace {

double mean(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.) / values.size();
}

/// Pairs of hits, each as the rows of its inner and its outer hit.
using PairsOfRows = std::set<std::pair<int, int>>;

/// What the example HitPairs must find in the first event, from trying every pair of hits in the barrel.
PairsOfRows searchAllPairs(const Csv& hits, const std::vector<double>& layerStart, double window) {
  constexpr int barrelLayers = 4;
  constexpr double fullTurn = 65536;
  constexpr float maxZ0 = 12;
  const std::vector<double>& iphi = hits.at("iphi");
  const std::vector<float> z(hits.at("zGlobal").begin(), hits.at("zGlobal").end());
  const std::vector<float> r(hits.at("rGlobal").begin(), hits.at("rGlobal").end());

  PairsOfRows pairs;
  for (int layer = 0; layer + 1 < barrelLayers; ++layer) {
    for (int inner = layerStart[layer]; inner < layerStart[layer + 1]; ++inner) {
      for (int outer = layerStart[layer + 1]; outer < layerStart[layer + 2]; ++outer) {
        const double turn = std::remainder(iphi[outer] - iphi[inner], fullTurn);
        const float slope = (z[outer] - z[inner]) / (r[outer] - r[inner]);
        const float z0 = z[inner] - slope * r[inner];
        if (std::abs(turn) <= window && std::abs(z0) < maxZ0) pairs.emplace(inner, outer);
      }
    }
  }
  return pairs;
}

}  // namespace

BACKEND_TEST("The output does not depend on threads or streams or batches or the back end") {
  for (const char* configuration : {"configs/demo.yaml", "configs/demo-phase2.yaml"}) {
    std::vector<std::string> changes = {"source.pileUp=3",   "options.maxEvents=7",     "clusters.morphing=true",
                                        "options.threads=1", "byDet.type=DigisFromSoA", "byDet.clusters=clusters"};
    for (const char* name : {"hits.layers", "hits.bins", "hits.order", "clusters.modules", "byDet.pixels"}) {
      changes.push_back(fmt::format("outputs.tables.{}={}", std::strchr(name, '.') + 1, name));
    }
    const JobResult reference = runJob(configuration, "cpu", changes);
    CHECK(reference.table("hits")["charge"].size() > 4000);
    for (const auto& [threads, streams, batch] : {std::tuple(2, 2, 1), {1, 3, 2}, {3, 2, 5}}) {
      changes.insert(changes.end(),
                     {fmt::format("options.threads={}", threads), fmt::format("options.streams={}", streams),
                      fmt::format("options.batch={}", batch)});
      CHECK((runJob(configuration, backend, changes).files == reference.files));
    }
    for (const char* pinned : {"clusters", "hits"}) {
      std::vector<std::string> mixed = changes;
      mixed.push_back(fmt::format("{}.backend=cpu", pinned));
      CHECK((runJob(configuration, backend, mixed).files == reference.files));
    }
  }
}

BACKEND_TEST("Hits are nearer to the truth than the pitch alone allows") {
  for (const auto& [configuration, pitchX, pitchY] :
       {std::tuple("configs/demo.yaml", 100, 150), {"configs/demo-phase2.yaml", 25, 100}}) {
    const JobResult job = runJob(configuration, backend, {"source.pileUp=5", "options.maxEvents=10"});
    const auto& residuals = job.results.at("residuals");
    CHECK(residuals.at("share of crossings with a hit") > 0.99);
    for (const auto& [name, pitch] :
         {std::pair("RMS residual in x (um)", pitchX), {"RMS residual in y (um)", pitchY}}) {
      // A hit at the centre of its pixel would be off by this much. Noise and diffusion keep it far from zero.
      const double withoutCharges = pitch / std::sqrt(12);
      CHECK(residuals.at(name) < withoutCharges);
      CHECK(residuals.at(name) > withoutCharges / 5);
    }
  }
}

TEST_CASE("The simulation has the occupancy of real events") {
  const JobResult job =
      runJob("configs/demo-hits.yaml", "cpu",
             {"options.maxEvents=12", "outputs.tables={counts: clusters.counts, errors: clusters.errors}"});
  CHECK(std::abs(mean(job.table("counts")["nDigis"]) / 60'000 - 1) < 0.25);
  CHECK(std::abs(mean(job.table("counts")["nClusters"]) / 15'000 - 1) < 0.25);
  CHECK(job.table("errors").at("type").empty());

  const JobResult phase2 =
      runJob("include: phase2\nsource: {type: Phase2Simulation}\nconditions: {type: IdealPhase2Conditions}\n", "cpu",
             {"options.maxEvents=4", "outputs.tables={counts: clusters.counts}"});
  CHECK(std::abs(mean(phase2.table("counts")["nDigis"]) / 530'000 - 1) < 0.15);
  const pixreco::Geometry geometry = pixreco::ideal::phase2Geometry();
  const auto& starts = geometry.layerStart();
  CHECK(std::vector{starts[1], starts[4], starts[12], starts[16], starts[28]} ==
        std::vector<std::uint32_t>{216, 864, 1728, 2432, 4000});
}

TEST_CASE("A simulated event depends only on the seed and its number") {
  const auto hits = [](const std::string& seed, const std::string& change) {
    return runJob("configs/demo-phase2.yaml", "cpu",
                  {"source.pileUp=0", "options.maxEvents=4", "source.seed=" + seed, change})
        .files["hits"];
  };
  const std::string four = hits("1", "options.streams=1");
  const std::string two = hits("1", "options.maxEvents=2");
  CHECK(four.starts_with(two));
  CHECK((hits("1", "options.streams=4") == four));
  const std::string seedWithSameLowBits = std::to_string((1ULL << 32) + 1);
  CHECK((hits(seedWithSameLowBits, "options.streams=1") != four));
  const std::string twoWithoutHeader = two.substr(two.find('\n') + 1);
  CHECK((hits("1", "source.cycle=2") == two + twoWithoutHeader));
}

BACKEND_TEST("A simulated data set gives the demo's results") {
  const Folder folder;
  const std::string data = "options.data=" + folder / "set";
  REQUIRE(runJob("configs/simulate.yaml", backend, {data, "source.pileUp=2", "options.maxEvents=3"}).error == "");
  JobResult read = runJob("configs/validate.yaml", backend, {data});
  CHECK(read.results["validator"]["events that match"] == 3);
  JobResult demo =
      runJob("configs/demo-hits.yaml", backend, {"source.pileUp=2", "options.maxEvents=3", "outputs.tables.truth="});
  CHECK(demo.files.erase("histograms.cells") == 1);  // Only the demo has a monitor.
  CHECK((read.files == demo.files));
  CHECK_FAILS(runJob("configs/simulate.yaml", backend, {data}), "the file exists");
}

BACKEND_TEST("The example modules reach the output and agree with a search of all pairs") {
  const Folder folder;
  const std::string configuration =
      folder.write("job.yaml", fmt::format("include: {}\nplugins: {}/examples\n",
                                           fs::absolute("examples/pairs.yaml").string(), buildFolder().string()));
  const std::vector<std::string> changes = {"source.pileUp=8", "options.maxEvents=3", "pairs.window=3000",
                                            "outputs.tables.layers=hits.layers"};
  const JobResult job = runJob(configuration, backend, changes);
  CHECK((job.files == runJob(configuration, "cpu", changes).files));
  CHECK((job.reruns > 0) == (backend == "cuda"));

  const Csv hits = job.table("hits");
  const Csv pairs = job.table("pairs");
  const std::vector<double> layerStart = job.table("layers").at("hitsLayerStart");
  PairsOfRows found;
  for (std::size_t i = 0; pairs.at("event").at(i) == 1; ++i) found.emplace(pairs.at("inner")[i], pairs.at("outer")[i]);
  CHECK(found.size() > 1000);
  CHECK((found == searchAllPairs(hits, layerStart, 3000)));

  int brightInFirstEvent = 0;
  for (std::size_t i = 0; hits.at("event").at(i) == 1; ++i) {
    if (hits.at("charge")[i] >= 80000) ++brightInFirstEvent;
  }
  CHECK(job.table("bright").at("count").at(0) == brightInFirstEvent);
}
