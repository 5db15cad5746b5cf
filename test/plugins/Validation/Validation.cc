#include "support/Catch.h"
#include "support/DataSet.h"
#include "support/RandomPixels.h"

using namespace pixreco;
using namespace pixreco::test;

namespace {

std::vector<Feds> randomEvents() {
  std::vector<Feds> events;
  for (unsigned seed = 0; seed < 5; ++seed)
    events.push_back(pack(idealDetector().cabling, randomPixels(idealDetector().geometry, seed, 100, 255)));
  return events;
}

}  // namespace

BACKEND_TEST("The comparison of back ends passes on damaged events and fails on a difference") {
  const DataSet data(randomEvents());
  std::vector<std::string> changes = {"clusters.backend=" + backend, "hits.backend=" + backend, "options.maxEvents=60"};
  JobResult job = data.run(backend, changes, "configs/soak-corrupt.yaml");
  CHECK(job.error == "");
  CHECK(job.results["sameHits"]["equal rows"] == job.table("hits")["charge"].size());
  CHECK(job.results["clusters.errors"].size() >= 10);

  changes.emplace_back("clusters.vCaltoElectronOffset=-59");
  CHECK_CONTAINS(data.run(backend, changes, "configs/compare-backends.yaml").error,
                 "(CompareTables) failed on event 1");
}

BACKEND_TEST("The checksum is the host's and is watched over the passes") {
  const DataSet data(randomEvents());
  const auto run = [&](const std::string& on, std::vector<std::string> changes) {
    changes.insert(changes.end(), {"options.maxEvents=12", "outputs.tables={sum: checksum}"});
    return data.run(on, changes, "configs/soak.yaml");
  };
  JobResult job = run(backend, {});
  CHECK(job.results["passes"]["events that came again"] == 7);
  CHECK(job.files == run("cpu", {}).files);
  CHECK(job.files != run(backend, {"clusters.vCaltoElectronOffset=-59"}).files);
  CHECK_CONTAINS(run(backend, {"damaged.type=Corrupt", "damaged.raw=source", "clusters.raw=damaged"}).error,
                 "(SameEveryPass) failed on event 1 ");
}

BACKEND_TEST("The checksum covers tracks and vertices") {
  const Folder folder;
  REQUIRE(command("run simulate --max-events 2 --set source.pileUp=3 --data " + folder / "sample").status == 0);
  const auto checksums = [&](const std::string& on, std::vector<std::string> changes) {
    changes.insert(changes.end(), {"options.maxEvents=4", "options.data=" + folder / "sample"});
    return runJob("configs/soak-corrupt-tracks.yaml", on, changes).files.at("checksum");
  };
  const std::string usual = checksums(backend, {});
  CHECK(usual == checksums("cpu", {}));
  CHECK(usual != checksums(backend, {"vertices.minPt=2"}));
}
