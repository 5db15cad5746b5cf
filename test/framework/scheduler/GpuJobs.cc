// What the scheduler does only in a job on the GPU. These tests also run on the fake GPU.
#include <fmt/format.h>

#include <pixreco/framework/detail/Cores.h>
#include <pixreco/framework/detail/SmallEvents.h>

#include "job/Job.h"
#include "support/Catch.h"

using namespace pixreco::test;

namespace {

/// Reports the most events that a batch of several has had. The job must have one stream.
struct LargestBatch : pixreco::Analyzer, pixreco::detail::AnalyzesSmallEvents {
  mutable std::uint32_t largest = 0;

  void analyze(const pixreco::Event& /*event*/) const override {}
  bool analyzeAll(const pixreco::detail::SmallEvents& events) const override {
    largest = std::max(largest, events.size());
    return true;
  }
  void endJob(pixreco::Summary& summary) override { summary.add("events", largest); }
};
PIXRECO_MODULE(LargestBatch, "");

const std::string analysedOnGpu = R"(
source: {type: Counter, events: 200}
modules:
  trouble: {type: Trouble}
  many: {type: Repeat, in: source, times: 40}
  busy: {type: AtLeast, in: source, rows: 4}
  all: {type: TotalOnBothSides, in: many}
  gated: {type: TotalOnBothSides, in: many, when: busy}
  uploaded: {type: TotalOnBothSides, in: onHost}
  onHost: {type: Add, in: many, amount: 1, backend: cpu}
  pinned: {type: TotalOnBothSides, in: many, backend: cpu}
  reference: {type: Total, in: many}
)";

const std::string viaWorkspace = R"(
source: {type: Counter, events: 50}
modules:
  copy: {type: CopyViaWorkspace, in: source}
  check: {type: CheckNumbers, in: copy}
outputs: {tables: {copy: copy, original: source.numbers}, when: check}
options: {poisonMemory: true, batch: 8}
)";

}  // namespace

GPU_TEST("An analyser on the GPU sees each event once although batches grow and are split", "[faults]") {
  for (const char* batch : {"options.batch=1", "options.batch=13", "options.batch=200"}) {
    INFO(batch);
    const std::vector<std::string> changes = {batch, "trouble.failAt=[20, 21, 150]", "trouble.fitting=9",
                                              "options.onError=skip", "options.poisonMemory=true"};
    JobResult job = runJob(analysedOnGpu, "cuda", changes);
    CHECK(job.error == "");
    CHECK(job.reruns > 0);
    CHECK(job.results["all"]["events"] == 197);
    CHECK(job.results["all"]["sum"] == job.results["reference"]["sum"]);
    CHECK(job.results == runJob(analysedOnGpu, "cpu", changes).results);
  }
}

GPU_TEST("An error flag of an analyser on the GPU ends the job even if errors are to be skipped", "") {
  const JobResult job = runJob(analysedOnGpu, "cuda", {"all.badValue=130", "options.batch=5", "options.onError=skip"});
  CHECK(job.error ==
        "module 'all' (TotalOnBothSides) failed on the batch of 5 events from event 11 of run 1: a bad value");
  CHECK(job.events == 10);
}

GPU_TEST("An error flag of a producer names its event", "") {
  JobResult job = runJob(viaWorkspace, "cuda", {"check.badValue=130"});
  CHECK(job.error == "module 'check' (CheckNumbers) failed on event 13 of run 1: a bad value");
  CHECK(job.eventIds["event"].size() == 12);
  job = runJob(viaWorkspace, "cuda", {"check.badValue=130", "options.onError=skip"});
  CHECK(job.skipped == std::vector<std::uint64_t>{13});
}

GPU_TEST("A private table grows while the loops that depend on it do nothing", "") {
  JobResult job = runJob(viaWorkspace, "cuda");
  CHECK(job.error == "");
  CHECK(job.reruns > 0);
  CHECK(job.eventIds["event"].size() == 50);
  CHECK(job.files["copy"] == job.files["original"]);
}

GPU_TEST("A private table that passes its limit fails just the events that are too large", "") {
  const JobResult job = runJob(viaWorkspace, "cuda", {"copy.mostRows=5", "source.events=15", "options.onError=skip"});
  CHECK(job.skipped == std::vector<std::uint64_t>{6, 13});
  CHECK(runJob(viaWorkspace, "cuda", {"copy.mostRows=5"}).error ==
        "module 'copy' (CopyViaWorkspace) failed on event 6 of run 1: too many numbers");
}

GPU_TEST("emitRows fails if its body emits another number of rows the second time", "[realGpu]") {
  const std::string job = "source: {type: Counter}\nmodules: {u: {type: Unsteady}}\noutputs: {tables: {u: u}}\n";
  CHECK(runJob(job, "cuda").table("u")["value"].size() == 100);
  for (const char* later : {"u.later=0", "u.later=100000"}) {
    CHECK_CONTAINS(runJob(job, "cuda", {later}).error, "on event 1 of run 1: the body of emitRows emitted another");
  }
}

GPU_TEST("A GPU job takes all cores only if the host has work", "") {
  const auto setupOf = [](const std::string& more) {
    const std::string job = "source: {type: Counter}\nmodules:\n  copy: {type: Repeat, in: source}\n" + more;
    return pixreco::detail::Job({job, "job"}).setup();
  };
  const std::uint32_t cores = pixreco::detail::usableCores();
  const pixreco::detail::Setup bare = setupOf("  total: {type: TotalOnBothSides, in: copy}");
  CHECK(bare.threads == std::min(cores, 3U));
  CHECK(bare.streams == 4);
  CHECK(bare.batch == 48);

  const pixreco::detail::Setup busy = setupOf("  total: {type: Total, in: copy}");
  CHECK(busy.threads == std::min(cores, 32U));
  CHECK(busy.streams == std::max(busy.threads, 4U));
  CHECK(busy.batch == 192 / busy.streams);
  CHECK(setupOf("  total: {type: Total, in: copy}\noptions: {maxEvents: 100, streams: 8}").batch == 4);
}

GPU_TEST("A GPU job that stores its result takes smaller batches if their tables are large", "") {
  const auto largestBatchWith = [](const std::vector<std::string>& changes) {
    const std::string job = R"(
source: {type: Counter}
modules:
  many: {type: Repeat, in: source}
  onHost: {type: Total, in: many}
  batches: {type: LargestBatch}
outputs: {tables: {numbers: source.numbers}}
options: {streams: 1}
)";
    const JobResult result = runJob(job, "cuda", changes);
    CHECK(result.error == "");
    return result.results.at("batches").at("events");
  };
  CHECK(largestBatchWith({}) == 48);
  // The streams have learnt the size in the warm-up, and do not begin again with batches of 1 and 8.
  CHECK(largestBatchWith({"options.warmup=50"}) == 48);
  // An event then has about half a megabyte, and a batch may have five.
  const double limited = largestBatchWith({"many.times=15000"});
  CHECK(limited >= 8);
  CHECK(limited <= 12);
  CHECK(largestBatchWith({"many.times=15000", "options.batch=20"}) == 20);
}

GPU_TEST("A module stays on the host if one of its parameters needs that", "") {
  // Only the GPU code of this analyser fails on the bad value.
  CHECK_CONTAINS(runJob(analysedOnGpu, "cuda", {"all.badValue=130"}).error, "a bad value");
  JobResult job = runJob(analysedOnGpu, "cuda", {"all.badValue=130", "all.rare=true"});
  CHECK(job.error == "");
  CHECK(job.results["all"]["sum"] == job.results["reference"]["sum"]);

  const std::string error = errorOf([] { runJob(analysedOnGpu, "cuda", {"all.rare=true", "all.backend=cuda"}); });
  CHECK_CONTAINS(error, "with this value of 'rare', TotalOnBothSides runs only on the CPU");
}
