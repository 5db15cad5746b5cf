// What the configuration can select or change: regions, masks, morphing, eras and ranges of runs.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <numbers>

#include "support/Catch.h"
#include "support/DataSet.h"
#include "support/PlainReconstruction.h"
#include "support/RandomPixels.h"

using namespace pixreco;
using namespace pixreco::test;

namespace {

std::vector<Pixels::Row> busyPixels() { return randomPixels(idealDetector().geometry, 1, 2500, 255); }

Feds busyEvent() {
  Feds feds = pack(idealDetector().cabling, busyPixels());
  // A roc of 31 turns the first word of each FED into an error.
  for (auto& [fed, words] : feds) words[1] |= 31ULL << 21;
  return feds;
}

template <class T>
bool equal(const std::vector<double>& got, std::span<const T> want) {
  return std::ranges::equal(got, want, [](double a, T b) { return static_cast<T>(a) == b; });
}

/// Checks a job's only event.
void checkAgainst(const JobResult& job, const Tables& plain) {
  Csv digis = job.table("digis");
  Csv hits = job.table("hits");
  CHECK(plain.hits.rows() > 0);
  CHECK(equal(digis["moduleInd"], plain.digis.view().moduleInd()));
  CHECK(equal(digis["adc"], plain.digis.view().adc()));
  CHECK(equal(digis["clus"], plain.digis.view().clus()));
  CHECK(equal(digis["pdigi"], plain.digis.view().pdigi()));
  CHECK(equal(job.table("errors")["fed"], plain.errors.view().fed()));
  CHECK(equal(hits["xGlobal"], plain.hits.view().xGlobal()));
}

template <class Wanted>
std::set<std::uint16_t> modulesWhere(Wanted wanted) {
  std::set<std::uint16_t> modules;
  for (std::uint32_t index = 0; index < phase1::modules; ++index) {
    if (wanted(idealDetector().geometry.modules()[index])) modules.insert(index);
  }
  return modules;
}

/// The rule of docs/algorithms.md, with the default widths and a beam spot at the origin.
bool isInRegionAround(const ModuleGeometry& module, double phi, double eta) {
  const double x = module.position[0];
  const double y = module.position[1];
  const double z = module.position[2];
  const double deltaPhi = std::remainder(std::atan2(y, x) - phi, 2 * std::numbers::pi);
  const double zOfDirection = (x * std::cos(phi) + y * std::sin(phi)) * std::sinh(eta);
  const bool isOnThatSide = z * eta > 0 && std::abs(eta) > 1;
  if (module.barrel == 0 && !isOnThatSide) return false;
  return std::abs(deltaPhi) <= 0.5 && std::abs(z - zOfDirection) <= 24;
}

}  // namespace

BACKEND_TEST("A fixed region unpacks only its modules and their FEDs") {
  const DataSet data({busyEvent()});
  const std::set<std::uint16_t> region = {0, 1, 300, 301, 1200, 1855};
  const Tables plain = plainReconstruction(idealDetector(), rawEventOf(busyEvent()), {.region = region});
  CHECK(plain.errors.rows() <= region.size());
  std::vector<std::string> changes = {
      "region.type=FixedRegion", fmt::format("region.modules=[{}]", fmt::join(region, ",")), "clusters.region=region"};
  checkAgainst(data.run(backend, changes), plain);
  changes.insert(changes.end(), {"feds.type=SelectFeds", "feds.raw=source", "feds.region=region", "clusters.raw=feds"});
  checkAgainst(data.run(backend, changes), plain);
  changes.emplace_back("region.modules=[]");
  CHECK(data.run(backend, changes).files["counts"] == "event,nModules,nDigis,nClusters\n1,0,0,0\n");
}

BACKEND_TEST("Each event's directions decide its region") {
  const std::vector<std::string> common = {"source.pileUp=4", "source.leadingParticles=2", "options.maxEvents=12",
                                           "outputs.tables.directions=source.directions"};
  Csv all = runJob("configs/demo-hits.yaml", backend, common).table("hits");
  std::vector<std::string> changes = common;
  changes.emplace_back("outputs.tables.region=region");
  const JobResult regional = runJob("configs/demo-regional.yaml", backend, changes);
  Csv directions = regional.table("directions");
  REQUIRE(directions["phi"].size() == 24);

  const std::vector<double>& phi = directions["phi"];
  const std::vector<double>& eta = directions["eta"];
  std::vector<double> modules;
  std::vector<double> positions;
  for (std::size_t event = 0; event < 12; ++event) {
    const std::size_t first = 2 * event;
    const std::size_t second = first + 1;
    const auto region = modulesWhere([&](const ModuleGeometry& module) {
      return isInRegionAround(module, phi[first], eta[first]) || isInRegionAround(module, phi[second], eta[second]);
    });
    modules.insert(modules.end(), region.begin(), region.end());
    for (std::size_t hit = 0; hit < all["event"].size(); ++hit) {
      if (all["event"][hit] == event + 1 && region.contains(all["detectorIndex"][hit]))
        positions.push_back(all["xGlobal"][hit]);
    }
  }
  CHECK(positions.size() > 1000);
  CHECK((regional.table("region")["module"] == modules));
  CHECK((regional.table("hits")["xGlobal"] == positions));
}

BACKEND_TEST("Masks come from the configuration and from files") {
  const DataSet data({busyEvent()});
  const std::vector<Pixels::Row> pixels = busyPixels();
  PlainOptions options;
  std::string noisyFile = "Module;Row;Col\r\n";
  for (std::size_t i = 1; i < pixels.size(); i += 9) {
    options.noisy.emplace(pixels[i].module, pixels[i].row, pixels[i].col);
    noisyFile += fmt::format("{};{};{}\r\n", pixels[i].module, pixels[i].row, pixels[i].col);
  }
  options.noisy.emplace(pixels[0].module, pixels[0].row, pixels[0].col);
  data.write("noisy.csv", noisyFile);
  data.write("chips.csv", "module,chip\n1855,0\n1855,15\n");
  std::vector<Cabling::Chip> chips(idealDetector().cabling.chips().begin(), idealDetector().cabling.chips().end());
  for (Cabling::Chip& chip : chips)
    chip.skipped = (chip.module == 0 && chip.number == 7) || (chip.module == 1855 && chip.number % 15 == 0);
  const auto feds = idealDetector().cabling.fedIds();
  const Detector masked{{{feds.begin(), feds.end()}, chips}, idealDetector().gains, idealDetector().geometry};

  checkAgainst(data.run(backend, {fmt::format("clusters.noisyPixels=[{{module: {}, row: {}, col: {}}}]",
                                              pixels[0].module, pixels[0].row, pixels[0].col),
                                  "clusters.noisyPixelsFile=noisy.csv", "clusters.badChips={module: 0, chip: 7}",
                                  "clusters.badChipsFile=chips.csv", "clusters.useQuality=false"}),
               plainReconstruction(masked, rawEventOf(busyEvent()), options));
}

TEST_CASE("A mask or a morphing region that the detector lacks is an error") {
  const DataSet data({Feds{}});
  data.write("chips.csv", "module,chip\n3,15\n3,16\n");
  CHECK_FAILS(data.run("cpu", {"clusters.badChipsFile=chips.csv"}), "chips.csv:3: chip is '16', which is above 15");
  CHECK_FAILS(data.run("cpu", {"clusters.noisyPixels={module: 1, row: 160, col: 0}"}),
              "clusters.noisyPixels.row: 160 is out of range");
  CHECK_FAILS(data.run("cpu", {"clusters.noisyPixels={module: 1, row: 1, column: 0}"}), "did you mean 'col'?");
  CHECK_FAILS(data.run("cpu", {"clusters.morphing=true", "clusters.morphingRegion={layer: 1, ladder: 40}"}),
              "no cabled module is in");
  CHECK_FAILS(data.run("cpu", {"clusters.morphingRegion={layer: 5}"}), "5 is out of range: it must be from 1 to 4");
  CHECK_FAILS(data.run("cpu", {"clusters.morphingRegion={layer: 1, disk: 1}"}),
              "no module has both a layer and a disk");
  CHECK_FAILS(runJob("configs/demo-phase2.yaml", "cpu", {"clusters.morphingRegion=[4000]"}),
              "the geometry has no module 4000");
}

BACKEND_TEST("Morphing takes the default region or a configured one") {
  const DataSet data({busyEvent()});
  const RawEvent event = rawEventOf(busyEvent());
  const auto usual = modulesWhere([](const ModuleGeometry& module) {
    const std::uint32_t number = DetId{module.detId}.module();
    return (module.layer == 0 && (number <= 2 || number >= 7)) || (module.layer == 1 && (number == 1 || number == 8));
  });
  CHECK(usual.size() == 104);
  checkAgainst(data.run(backend, {"clusters.morphing=true"}),
               plainReconstruction(idealDetector(), event, {.morphing = usual}));

  const auto chosen = modulesWhere([](const ModuleGeometry& module) {
    const DetId id{module.detId};
    return module.barrel != 0 ? module.layer == 2 && id.ladder() <= 3 : module.layer == 9 && id.panel() == 2;
  });
  checkAgainst(
      data.run(backend, {"clusters.morphing=true",
                         "clusters.morphingRegion=[{layer: 3, ladder: [1, 2, 3]}, {side: 1, disk: 3, panel: 2}]"}),
      plainReconstruction(idealDetector(), event, {.morphing = chosen}));
}

BACKEND_TEST("Run 3 and ranges of runs use their own constants") {
  const DataSet data({busyEvent()});
  Gains::Scale inElectrons = idealDetector().gains.scale();
  inElectrons.gainStep *= 47;
  const auto codes = idealDetector().gains.codes().host();
  const Detector later{idealDetector().cabling, {inElectrons, {codes.begin(), codes.end()}}, idealDetector().geometry};
  data.writeConditions("later/", later);
  const JobResult run3 = data.run(backend, {"conditions.folder=later"}, "configs/run3.yaml");
  checkAgainst(run3,
               plainReconstruction(later, rawEventOf(busyEvent()), {.thresholds = SiPixelClusterThresholds::run3()}));

  const std::string ranges = data.write("ranges.yaml", "include: " + fs::absolute("configs/run3.yaml").string() + R"(
source: {run: 100, eventsPerRun: 2}
conditions:
  - {type: StandaloneConditions, runs: [1, 100]}
  - {type: StandaloneConditions, runs: [101, 200], folder: later}
options: {batch: 3, streams: 3}
)");
  const double early = data.run(backend, {}, "configs/run3.yaml").table("counts")["nClusters"][0];
  const double late = run3.table("counts")["nClusters"][0];
  CHECK(early < late);
  const std::string event = bytesOf(busyEvent());
  data.write("raw.bin", event + event + event + event);
  CHECK(data.run(backend, {}, ranges).table("counts")["nClusters"] == std::vector{early, early, late, late});
}

BACKEND_TEST("DigisFromSoA sorts everything by detector") {
  const Detector& detector = idealDetector();
  const double low = detector.geometry.modules()[1600].detId;
  const double high = detector.geometry.modules()[1200].detId;
  REQUIRE(low < high);
  Feds feds = pack(detector.cabling, {pixel(1200, 9, 1, 100), pixel(1200, 4, 7, 110), pixel(1200, 10, 2, 200),
                                      pixel(1200, 4, 3, 120), pixel(1200, 50, 50, 16), pixel(1600, 0, 0, 130)});
  REQUIRE(!feds.contains(1200));
  const double first = detector.geometry.modules()[0].detId;
  const auto error = [](std::uint32_t link, std::uint32_t roc, std::uint32_t bits = 0) {
    return link << 26 | roc << 21 | bits;
  };
  feds[1200] = fragmentOf(
      1200, {error(0, 29, 1 << 20), error(2, 29, 1 << 20), error(2, 25), error(1, 29, 1 << 20), error(1, 30, 1 << 8)});
  std::vector<std::string> changes = {"byDet.type=DigisFromSoA", "byDet.clusters=clusters"};
  for (const char* name :
       {"digis", "clusters", "pixels", "errors", "trackingErrors", "userErrors", "disabledChannels"}) {
    changes.push_back(fmt::format("outputs.tables.{0}=byDet.{0}", name));
  }
  const JobResult job = DataSet({feds}).run(backend, changes);
  using Column = std::vector<double>;

  Csv digis = job.table("digis");
  Csv clusters = job.table("clusters");
  Csv pixels = job.table("pixels");
  Csv channels = job.table("disabledChannels");
  CHECK(digis["rawId"] == Column{low, high, high, high, high});
  CHECK(digis["adc"] == Column{130, 100, 110, 200, 120});
  CHECK(clusters["rawId"] == Column{low, high, high, high});
  CHECK(clusters["minRow"] == Column{0, 4, 4, 9});
  CHECK(clusters["originalId"] == Column{0, 1, 2, 0});
  CHECK(clusters["hit"] == Column{3, 1, 2, 0});
  CHECK(clusters["firstPixel"] == Column{0, 1, 2, 3});
  CHECK(pixels["column"] == Column{0, 3, 7, 1, 2});
  const double q1 = pixels["charge"][3];
  const double q2 = pixels["charge"][4];
  CHECK(clusters["charge"][3] == q1 + q2);
  CHECK(std::abs(clusters["x"][3] - (9.5 * q1 + 10.5 * q2) / (q1 + q2)) < 1e-5);
  CHECK(clusters["y"][1] == 3.5);
  CHECK(job.table("errors")["rawId"] == Column{first, first, first, first, noDetector});
  CHECK(job.table("errors")["type"] == Column{29, 25, 29, 40, 29});
  CHECK(job.table("trackingErrors")["rawId"] == Column{first});
  CHECK(job.table("userErrors")["rawId"] == Column{first});
  CHECK(Column{channels["fed"].at(0), channels["link"][0], channels["firstChip"][0], channels["lastChip"][0]} ==
        Column{1200, 2, 2, 3});
}
