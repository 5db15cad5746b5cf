#include <cmath>

#include "support/Catch.h"
#include "support/GivenTables.h"
#include "support/PlainReconstruction.h"
#include "support/RandomPixels.h"

using namespace pixreco;
using namespace pixreco::test;

namespace {

ModuleTest::Results centresOf(const std::string& backend, const std::vector<Clusters::Row>& clusters,
                              const std::vector<Digis::Row>& digis,
                              const std::string& conditions = "{type: IdealConditions}") {
  ModuleTest test("RecHits", "{position: centreOfGravity}", conditions);
  test.giveRows<Clusters>("clusters", clusters);
  test.giveRows<Digis>("clusters", digis);
  return test.run(backend);
}

/// A Phase-1 pixel's centre in pitches from the middle of the module, found by laying the pixels side by side.
double phase1Centre(int index, bool alongRows) {
  const auto lengthOf = [&](int i) { return (alongRows ? i == 79 || i == 80 : i % 52 == 0 || i % 52 == 51) ? 2 : 1; };
  double edge = alongRows ? -81 : -216;
  for (int i = 0; i < index; ++i) edge += lengthOf(i);
  return edge + 0.5 * lengthOf(index);
}

}  // namespace

BACKEND_TEST("The centre of gravity weighs the pixels' centres, big ones included") {
  const Geometry& geometry = idealDetector().geometry;
  const Tables plain = plainReconstruction(geometry, randomPixels(geometry, 1, 100, 15), {.removeDuplicates = false});
  const ModuleTest::Results results = centresOf(backend, rowsOf(plain.clusters), rowsOf(plain.digis));
  const View<const Hits> hits = results.table<Hits>("hits");
  REQUIRE(hits.rows() == plain.hits.rows());
  REQUIRE(hits.rows() > 100);

  std::vector<double> x(hits.rows()), y(hits.rows());
  for (const Digis::Row& digi : rowsOf(plain.digis)) {
    if (digi.clus < 0) continue;
    const std::uint32_t hit = plain.modules.view().clusModuleStart(digi.moduleInd) + digi.clus;
    x[hit] += phase1Centre(digi.xx, true) * digi.adc / hits.charge(hit);
    y[hit] += phase1Centre(digi.yy, false) * digi.adc / hits.charge(hit);
  }
  for (std::uint32_t i = 0; i < hits.rows(); ++i) {
    const ModuleGeometry& module = geometry.modules()[hits.detectorIndex(i)];
    CHECK(std::abs(hits.xLocal(i) - (module.x.shift + module.x.pitch * x[i])) < 1e-6);
    CHECK(std::abs(hits.yLocal(i) - (module.y.shift + module.y.pitch * y[i])) < 1e-6);
    CHECK(hits.clusterSizeX(i) == plain.hits.view().clusterSizeX(i));
    CHECK(hits.clusterSizeY(i) == plain.hits.view().clusterSizeY(i));
  }
  CHECK(results.table<AzimuthOrder>("order").rows() == hits.rows());
}

BACKEND_TEST("The centre of gravity has the same bits on every back end and instruction set") {
  const Geometry& geometry = idealDetector().geometry;
  const Tables plain = plainReconstruction(geometry, randomPixels(geometry, 2, 2000, 15), {.removeDuplicates = false});
  const ModuleTest::Results onCpu = centresOf("cpu", rowsOf(plain.clusters), rowsOf(plain.digis));
  REQUIRE(onCpu.table<Hits>("hits").rows() > 1000);
  forEachVectorTarget(backend, [&](const char* target) {
    INFO(target);
    const ModuleTest::Results other = centresOf(backend, rowsOf(plain.clusters), rowsOf(plain.digis));
    CHECK(difference(AnyTable(Hits::info, other.table<Hits>("hits").extent_),
                     AnyTable(Hits::info, onCpu.table<Hits>("hits").extent_)) == "");
  });
}

BACKEND_TEST("The centre of gravity does not depend on where the plane is") {
  const Folder folder;
  const std::string file = folder.write("geometry.csv",
                                        "module,rows,cols,pitchX,pitchY,x,z,r11,r12,r21,r22\n"
                                        "0,10,20,0.5,0.25,0,1,1,0,0,1\n1,10,20,0.5,0.25,7,90,0,1,-1,0\n");
  const ModuleTest::Results results =
      centresOf(backend,
                {{.minRow = 7, .maxRow = 8, .minCol = 3, .maxCol = 3, .size = 2, .charge = 4},
                 {.detectorIndex = 1, .minRow = 7, .maxRow = 8, .minCol = 3, .maxCol = 3, .size = 2, .charge = 4},
                 {.detectorIndex = 1, .maxRow = 1, .size = 2, .charge = 0}},
                {{0, 7, 3, 1, 0}, {0, 8, 3, 3, 0}, {1, 7, 3, 1, 0}, {1, 8, 3, 3, 0}, {1, 0, 0, 0, 1}, {1, 1, 0, 0, 1}},
                "{type: GeometryFile, file: '" + file + "', beamSpot: [1, 2, 3]}");
  const View<const Hits> hits = results.table<Hits>("hits");
  for (const std::uint32_t i : {0, 1}) {
    CHECK(hits.xLocal(i) == 1.625F);
    CHECK(hits.yLocal(i) == -1.625F);
    CHECK(hits.xerrLocal(i) == 0.25F / 12);
    CHECK(hits.yerrLocal(i) == 0.0625F / 12);
  }
  CHECK(hits.xGlobal(1) == 7.625F);
  CHECK(hits.yGlobal(1) == -0.375F);
  CHECK(hits.zGlobal(1) == 87);
  CHECK(hits.xLocal(2) == -2);  // Without any charge, the two pixels weigh the same.
}

BACKEND_TEST("The centre of gravity refuses digis that are not those of the clusters") {
  const std::vector<Clusters::Row> clusters = {{.detectorIndex = 5, .maxRow = 1, .size = 1, .charge = 9}};
  const Digis::Row good{.moduleInd = 5, .adc = 9};
  CHECK(centresOf(backend, clusters, {good}).table<Hits>("hits").rows() == 1);

  const std::string foreign = "the digis are not those of the clusters";
  CHECK_FAILS(centresOf(backend, clusters, {}), foreign);
  CHECK_FAILS(centresOf(backend, clusters, {good, {.moduleInd = 4}}), foreign);
  CHECK_FAILS(centresOf(backend, clusters, {good, {.moduleInd = 65534}}), foreign);
  CHECK_FAILS(centresOf(backend, clusters, {good, {.moduleInd = 5, .clus = 1}}), foreign);
  CHECK_FAILS(centresOf(backend, clusters, {good, {.moduleInd = 5, .xx = 2}}), foreign);
  CHECK_FAILS(centresOf(backend, {{.detectorIndex = 1856}}, {}), "in one that the geometry lacks");
  CHECK_FAILS(centresOf(backend, {{.detectorIndex = 5, .maxRow = 160}}, {}), "does not lie within its module");
}
