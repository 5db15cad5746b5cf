// Faults that a real GPU cannot be made to have, or that would spoil it for the other tests.
#include <atomic>
#include <cstdlib>

#include "FakeGpu.h"
#include "job/Job.h"
#include "support/Catch.h"
#include "support/DataSet.h"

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

TEST_CASE("A GPU call that fails while reading ahead ends the job after the events before", "[gpu]") {
  // Each event fills one of the reader's blocks of 4 MiB, and there are enough for the blocks to be used again.
  constexpr std::size_t blockBytes = 4 << 20;
  const std::vector<Feds> events(12, {{7, std::vector<std::uint64_t>(blockBytes / sizeof(std::uint64_t))}});
  const DataSet data(events);
  const auto run = [&] {
    return data.run(
        "cuda", {"options.batch=1", "options.streams=1"},
        "source: {type: RawFile, readers: 1}\nmodules: {one: {type: Trouble}}\noutputs: {tables: {n: one}}");
  };

  // The reader's thread is known by the size of what it allocates.
  static thread_local int blocksBegun = 0;
  beforeAllocating = [&](std::size_t bytes) {
    if (bytes > blockBytes && blocksBegun == 0) blocksBegun = 1;
  };
  beforeSelectingDevice = [] {
    if (blocksBegun > 0) ++blocksBegun;
    if (blocksBegun == 10) throw pixreco::gpu::Error("the GPU is gone");
  };
  JobResult job = run();
  beforeSelectingDevice = nullptr;
  CHECK_CONTAINS(job.error, "the GPU is gone");
  CHECK(job.eventIds["event"] == std::vector<double>{1, 2, 3, 4, 5, 6, 7, 8, 9});

  std::atomic<int> blocksMade = 0;
  beforeAllocating = [&](std::size_t bytes) {
    if (bytes > blockBytes) ++blocksMade;
    if (bytes > blockBytes && blocksMade == 2) throw std::bad_alloc();
  };
  job = run();
  beforeAllocating = nullptr;
  CHECK_CONTAINS(job.error, "bad_alloc");
  CHECK(job.eventIds["event"] == std::vector<double>{1});
}
