#include <fmt/format.h>

#include <string>
#include <vector>

#include <pixreco/DataFormats/Clusters.h>
#include <pixreco/DataFormats/Digis.h>
#include <pixreco/DataFormats/FedErrors.h>
#include <pixreco/DataFormats/Hits.h>
#include <pixreco/DataFormats/SimHits.h>
#include <pixreco/framework/ModuleTest.h>

#include "histogram/HistogramSet.h"
#include "support/Catch.h"

using namespace pixreco;
using namespace pixreco::test;

namespace {

/// Damaged raw data, so that there are FED errors and removed digis too.
const std::string monitoredJob = R"(
source: {type: Simulation, pileUp: 2}
conditions: [{type: IdealConditions}]
modules:
  damaged: {type: Corrupt, raw: source}
  clusters: {type: RawToCluster, raw: damaged}
  hits: {type: RecHits, clusters: clusters}
  monitor: {type: Monitor, clusters: clusters, hits: hits, truth: source}
  sizes: {type: ColumnHistogram, table: hits.hits, x: {column: clusterSizeX, bins: 40, low: -20, high: 20}}
  map:
    type: ColumnHistogram
    table: hits.hits
    x: {column: detectorIndex, edges: [0, 96, 320, 1184]}
    y: {column: zGlobal, bins: 7, low: -30, high: 30}
  charge: {type: ColumnHistogram, table: hits.hits, x: {column: rGlobal, bins: 9, low: 0, high: 18}, mean: charge}
outputs: {tables: {hits: hits.hits}}
options: {maxEvents: 6}
)";

struct Monitored {
  std::string page;
  detail::HistogramSet histograms;
};

Monitored runMonitored(const std::string& flags) {
  const Folder folder;
  const CommandResult result =
      command(fmt::format("run {} --output {} --set monitor.page={} {}", folder.write("job.yaml", monitoredJob),
                          folder / "out/", folder / "page.html", flags));
  INFO(result.err);
  REQUIRE(result.status == 0);
  return {readFile(folder / "page.html"), detail::loadHistograms(readFile(folder / "out/.state"))};
}

/// A Monitor that gets one event with a cluster in one module and hits in others.
ModuleTest monitorOf(const Folder& folder, std::uint16_t clusterModule, std::uint16_t firstHitModule,
                     const std::string& parameters = "") {
  ModuleTest test("Monitor", fmt::format("{{page: {}, {}}}", folder / "page.html", parameters),
                  "[{type: IdealConditions}]");
  test.giveRows<Digis>("clusters", {{.moduleInd = 60'000, .adc = 1, .rawIdArr = 1}});
  test.giveRows<Clusters>("clusters", {{.detectorIndex = clusterModule}});
  test.giveRows<FedErrors>("clusters", {{.fed = 4'000'000'000, .type = 1000}});
  test.giveRows<Hits>("hits", {{.detectorIndex = firstHitModule}, {.detectorIndex = 1855}});
  return test;
}

}  // namespace

BACKEND_TEST("The page and the histograms do not depend on how the job is run") {
  const Monitored plain = runMonitored("--backend cpu --threads 1");
  const Monitored other = runMonitored(fmt::format("--backend {} --threads 2 --streams 3 --batch 2", backend));
  REQUIRE(plain.histograms.size() == 15);
  for (const HistogramData& histogram : plain.histograms) CHECK(histogram.entries() > 0);
  CHECK(other.histograms == plain.histograms);
  CHECK_CONTAINS(plain.page, "Event 1 of run 1");
  const bool samePage = other.page == plain.page;
  CHECK(samePage);
}

BACKEND_TEST("The counts of the chips do not depend on how the job is run") {
  const std::string chips = "--set monitor.chips=true ";
  const std::string onGpu = backend == "cuda" ? "--set monitor.backend=cuda " : "";  // It must not stay on the host.
  const Monitored plain = runMonitored(chips + "--backend cpu --threads 1");
  const Monitored other = runMonitored(chips + onGpu + "--streams 2 --batch 2 --backend " + backend);
  REQUIRE(plain.histograms.size() == 17);
  CHECK(other.histograms == plain.histograms);

  const Folder folder;
  ModuleTest outside = monitorOf(folder, 0, 0, "chips: true");
  outside.giveRows<Digis>("clusters", {{.moduleInd = 1855, .xx = 159, .yy = 416}});
  CHECK_FAILS(outside.run(backend), "a digi is in a row or a column that its module does not have");
}

BACKEND_TEST("Monitor checks the indices that it is given") {
  const Folder folder;
  CHECK_FAILS(monitorOf(folder, 1856, 0).run(backend), "a cluster is in a module that the geometry does not have");
  CHECK_FAILS(monitorOf(folder, 0, 1856).run(backend), "a hit is in a module that the geometry does not have");

  ModuleTest unordered = monitorOf(folder, 0, 0);
  unordered.giveRows<Hits>("hits", {{.detectorIndex = 2}, {.detectorIndex = 1}});
  unordered.giveRows<SimHits>("truth", {{.detectorIndex = 1}});
  CHECK_FAILS(unordered.run(backend), "the hits are not in the order of their modules");

  monitorOf(folder, 1855, 0).run(backend);
  const std::string page = readFile(folder / "page.html");
  CHECK_CONTAINS(page, "<b>0</b>digis an event");
  CHECK_CONTAINS(page, "<b>2</b>hits an event");
  CHECK_CONTAINS(page, "1 of an unknown FED or type are not shown.");
}
