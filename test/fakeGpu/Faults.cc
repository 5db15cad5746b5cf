// Faults that a real GPU cannot be made to have, or that would spoil it for the other tests.
#include <cstdlib>

#include "job/Job.h"
#include "support/Catch.h"

using namespace pixreco::test;

TEST_CASE("A kernel's fault ends the job even if errors are to be skipped", "[gpu]") {
  const std::string trapping = "source: {type: Counter}\nmodules: {first: {type: FirstTwice, in: source}}\n";
  const JobResult job =
      runJob(trapping, "cuda", {"options.onError=skip", "options.batch=4", "options.syncModules=true"});
  CHECK_CONTAINS(job.error, "module 'first' (FirstTwice) failed on the batch of 4 events from event 5 of run 1");
  CHECK(job.skipped.empty());
  CHECK(job.events == 4);
}

TEST_CASE("A job falls back to the CPU if the build has no code for the GPU", "[gpu]") {
  const std::string text = "source: {type: Counter}\nmodules: {copy: {type: Repeat, in: source}}\n";
  setenv("PIXRECO_FAKE_GPU_IS_TOO_OLD", "1", 1);
  const pixreco::detail::Setup setup = pixreco::detail::Job({text, "job"}).setup();
  CHECK(setup.backend == "cpu");
  CHECK_CONTAINS(setup.detail, "cannot run this build's kernels");
  CHECK_FAILS(runJob(text, "cuda"), "cannot use the GPU: the fake GPU cannot run");
  CHECK_FAILS(runJob(text, "cpu", {"copy.backend=cuda"}), "cannot use the GPU: the fake GPU cannot run");
  unsetenv("PIXRECO_FAKE_GPU_IS_TOO_OLD");
}

TEST_CASE("Streams keep to their own GPU", "[gpu]") {
  const std::string text = R"(
source: {type: Counter, events: 300}
modules:
  copy: {type: Repeat, in: source}
  onHost: {type: Add, in: copy, amount: 1, backend: cpu}
  again: {type: Add, in: onHost, amount: 1}
  total: {type: TotalOnBothSides, in: again}
)";
  JobResult job = runJob(text, "cuda", {"options.devices=[0, 1]", "options.batch=3", "options.threads=2"});
  CHECK(job.error == "");
  CHECK(job.results == runJob(text, "cpu").results);
}
