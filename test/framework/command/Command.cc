#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "support/Catch.h"

using namespace pixreco::test;

namespace {

const std::string demo = "test/demo.yaml ";

}  // namespace

TEST_CASE("run prints a summary and writes a report and a trace") {
  const Folder folder;
  const CommandResult run = command("run " + demo + "--max-events 6 --streams 2 --batch 2 --report " +
                                    folder / "r.json" + " --trace " + folder / "t.json");
  REQUIRE(run.status == 0);
  CHECK_CONTAINS(run.err, pixreco::gpu::whyUnavailable() ? "Back end: cpu (" : "Back end: cuda (");
  for (const char* part :
       {"6 events in", "events/s", "RawToCluster", "Peak memory", "FED errors by type (clusters.errors): none"})
    CHECK_CONTAINS(run.out, part);

  const auto report = nlohmann::json::parse(readFile(folder / "r.json"));
  CHECK(report["events"] == 6);
  CHECK(report["eventsPerSecond"] == 6 / report["seconds"].get<double>());
  CHECK(report["backend"] == (pixreco::gpu::whyUnavailable() ? "cpu" : "cuda"));
  CHECK(report["batchLatencySeconds"]["p99"] >= report["batchLatencySeconds"]["p50"]);

  const auto trace = nlohmann::json::parse(readFile(folder / "t.json"));
  int clustered = 0;
  for (const auto& span : trace["traceEvents"]) {
    if (span["name"] == "clusters" && span["pid"] == 1) clustered += span["args"]["events"].get<int>();
  }
  CHECK(clustered == 6);
}

TEST_CASE("Wrong usage exits with 2 and a failure with 1") {
  const auto check = [](const std::string& arguments, int status, const std::string& message) {
    const CommandResult result = command(arguments);
    CHECK(result.status == status);
    CHECK_CONTAINS(result.err, message);
    CHECK(result.out == "");
  };
  check("", 2, "Usage:");
  check("rnu", 2, "did you mean 'run'?");
  check("run", 2, "name a configuration file");
  check("run " + demo + "--thread 2", 2, "did you mean '--threads'?");
  check("run " + demo + "--threads=-1", 2, "--threads: -1 is out of range: it must be from 1 to 256");
  check("run " + demo + "--output hits.txt", 2,
        "--output: no output format takes 'hits.txt': the path must end in '/'");
  check("run configs/phase1.yaml", 2, "--data DIR");
  check("run configs/phase1.yaml --data nowhere", 1, "nowhere/raw.bin: cannot read: No such file or directory");
  check("run demo.yaml", 2, "the nearest is 'demo'");
  check("run phase1 sample", 2, "too many arguments for: pixreco run CONFIG");
  check("run " + demo + "--set outputs.tables.x=digis", 2, "did you mean 'clusters.digis'?");
  check("run dmeo", 2, "unknown configuration 'dmeo'; did you mean 'demo'?");
  check("run " + demo + "--shard 2/2", 2, "--shard: expected I/N with I from 0 to N - 1");
  check("run " + demo + "--pick-events 1,x", 2,
        "--pick-events: expected EVENT, RUN:EVENT or RUN:BLOCK:EVENT, found 'x'");
  check("run " + demo + "--resume", 2, "--resume: this needs an output");
  check("modules RecHit", 2, "did you mean 'RecHits'?");
  check("scan " + demo + "--batch 1,x", 2, "--batch: expected a number, found 'x'");
  for (const char* name : {"", "run", "modules", "graph", "scan", "compare", "merge", "new"})
    CHECK_CONTAINS(command(name + std::string(" --help")).out, "Usage:");
}

TEST_CASE("Asking for a GPU that is not there is an error") {
  for (const char* flag : {"--backend cuda", "--set clusters.backend=cuda"}) {
    const CommandResult run = command("run " + demo + flag, "CUDA_VISIBLE_DEVICES=");
    CHECK(run.status == 2);
    CHECK_CONTAINS(run.err, " the GPU");
  }
  CHECK_CONTAINS(command("run " + demo + "--max-events 1", "CUDA_VISIBLE_DEVICES=").err, "Back end: cpu (");
}

TEST_CASE("Outputs replace files only when forced and never an input") {
  const Folder folder;
  const std::string run = "run " + demo + "--max-events 1 --output " + folder / "out/";
  folder.write("out/hits.csv", "precious");
  CHECK_CONTAINS(command(run).err, "hits.csv: the file exists; --force replaces it");
  CHECK(readFile(folder / "out/hits.csv") == "precious");
  CHECK(std::distance(fs::directory_iterator(folder / "out"), {}) == 1);
  CHECK(command(run + " --force").status == 0);
  CHECK(readFile(folder / "out/hits.csv").starts_with("event,detectorIndex,"));

  folder.write("geometry.csv", "module,rows,cols,pitchX,pitchY\n0,8,8,0.01,0.01\n");
  folder.write("digis.csv", "event,module,row,col,adc\n1,0,1,1,9\n");
  CHECK_CONTAINS(command("run configs/phase2.yaml --force --data " + folder.path() + " --output " + folder / "").err,
                 "digis.csv: the job reads this file");
}

TEST_CASE("graph shows the data flow with its copies") {
  CHECK_CONTAINS(command("graph configs/phase1.yaml --backend cpu").out, R"("clusters" -> "hits" [label="clusters"])");
  if (!PIXRECO_WITH_CUDA) return;
  const std::string graph = command("graph configs/throughput-host.yaml --backend cuda").out;
  CHECK_CONTAINS(graph, R"("copy source.bytes" -> "clusters")");
  CHECK_CONTAINS(graph, R"("copy hits.hits" -> "hitsOnHost")");
  CHECK(graph.find("copy clusters.digis") == std::string::npos);
}

TEST_CASE("Every configuration that comes with pixreco is valid") {
  for (const fs::path& file : fs::directory_iterator("configs")) {
    const std::string name = file.stem(), problem = command("graph " + name).err;
    if (name == "recluster") {
      CHECK_CONTAINS(problem, "the parameter 'file' is missing");
    } else if (!PIXRECO_WITH_CUDA && (name == "compare-backends" || name == "soak-corrupt")) {
      CHECK_CONTAINS(problem, "has no code for the GPU in this build");
    } else {
      CHECK(problem == "");
    }
  }
}

TEST_CASE("scan measures every combination") {
  const Folder folder;
  const CommandResult scan =
      command("scan " + demo + "--max-events 2 --streams 1,2 --batch 1,2,4 --repeat 2 --report " + folder / "s.json" +
              " --plot " + folder / "s.svg");
  REQUIRE(scan.status == 0);
  CHECK(std::ranges::count(scan.out, '\n') == 7);
  const auto points = nlohmann::json::parse(readFile(folder / "s.json"))["points"];
  REQUIRE(points.size() == 6);
  CHECK(points[5]["streams"] == 2);
  CHECK(points[5]["batch"] == 4);
  CHECK(points[5]["median"] == (points[5]["min"].get<double>() + points[5]["max"].get<double>()) / 2);
  CHECK_CONTAINS(readFile(folder / "s.svg"), "streams 2</text>");
}

TEST_CASE("Plugins are found through the path or the configuration and may not clash") {
  const Folder folder;
  const std::string examples = buildFolder() / "examples";
  CHECK_CONTAINS(command("modules HitPairs", "PIXRECO_PLUGIN_PATH=" + examples).out,
                 "Where the line through them meets the beam");
  fs::copy(examples + "/Examples.so", folder / "Mine.so");
  const std::string job =
      folder.write("job.yaml", "plugins: Mine.so\ninclude: " + fs::absolute("examples/pairs.yaml").string());
  CHECK(command("graph " + job).err == "");
  CHECK_CONTAINS(command("graph " + job, "PIXRECO_PLUGIN_PATH=" + examples).err,
                 "Examples.so and in " + folder / "Mine.so");
  CHECK_CONTAINS(command("modules", "PIXRECO_PLUGIN_PATH=" + folder.write("Text.so", "no library")).err,
                 "cannot load the plugin");
}
