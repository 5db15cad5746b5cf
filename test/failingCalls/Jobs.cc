// Jobs in which opening a file, closing one, or allocating memory fails at the worst moment.
#include <pixreco/framework/Module.h>
#include <pixreco/framework/OutputFile.h>

#include "FailingCalls.h"
#include "job/Job.h"
#include "storage/StoredOutput.h"
#include "support/Catch.h"
#include "support/DataSet.h"

using namespace pixreco;
using namespace pixreco::test;

namespace {

using Call = FailingFileCall::Call;

/// It is the last module to see an event, so the allocation that fails is the framework's own.
struct Starver : Writer {
  void write(const Event& event) override {
    if (event.id().event == 3) failNextAllocation();
  }
};
PIXRECO_MODULE(Starver, "");

/// It has no parameter, since the job must stay the same one in order to be resumed.
struct BadEnd : Analyzer {
  static inline bool fails = false;

  void analyze(const Event& /*event*/) const override {}
  void endJob(Summary& /*summary*/) override {
    if (fails) throw std::runtime_error("as ordered");
  }
};
PIXRECO_MODULE(BadEnd, "");

}  // namespace

TEST_CASE("A file that fails to open ends a cycled job in its turn", "[failingCall]") {
  const DataSet data(std::vector<Feds>(2));
  data.write("second.bin", readFile(data / "raw.bin"));
  // The first opening only checks that the file is there.
  const FailingFileCall failing(Call::Open, "second.bin", 1);
  JobResult job = data.run("cpu", {"source.cycle=true", "source.file=[raw.bin, second.bin]", "options.maxEvents=4"});
  CHECK_CONTAINS(job.error, "second.bin: cannot read: Input/output error");
  CHECK(job.eventIds["event"] == std::vector<double>{1, 2});
  CHECK_FALSE(job.complete);
}

TEST_CASE("A lack of memory outside the modules ends the job with its output closed", "[failingCall]") {
  JobResult job = runJob("source: {type: Counter}\nmodules: {last: {type: Starver}}\noutputs: {tables: {n: source}}",
                         "cpu", {"options.streams=1"});
  CHECK_CONTAINS(job.error, "bad_alloc");
  CHECK(job.eventIds["event"] == std::vector<double>{1, 2});
  CHECK_FALSE(job.complete);
}

TEST_CASE("A part that cannot be opened in the warm-up of a resumed job ends that job", "[failingCall]") {
  const Folder folder;
  const auto run = [&](const std::vector<std::string>& changes) {
    detail::Configuration job(
        "{source: {type: Counter}, modules: {end: {type: BadEnd}}, outputs: {tables: {n: source}}}", "job");
    job.setOption("output", folder / "out.h5", "--output");
    job.set("options.rollover=2");
    job.set("options.resume=true");
    for (const std::string& change : changes) job.set(change);
    return detail::Job(job).run();
  };

  // The first part is full but not complete, so the next job begins by rolling over.
  BadEnd::fails = true;
  CHECK(run({"options.maxEvents=2"}).error.has_value());
  BadEnd::fails = false;
  {
    const FailingFileCall failing(Call::Open, "out-00001");
    const detail::Outcome outcome = run({"options.warmup=4", "options.maxEvents=2"});
    CHECK_CONTAINS(outcome.error.value_or(""), "out-00001.h5: cannot write: Input/output error");
    CHECK(outcome.warmupEvents + outcome.events == 0);
    CHECK(failing.calls() == 1);
  }
  CHECK_FALSE(run({"options.maxEvents=6"}).error.has_value());
  for (std::uint64_t part = 0; part < 3; ++part) {
    detail::StoredOutput stored(folder / ("out-0000" + std::to_string(part) + ".h5"));
    CHECK(stored.eventCount() == 2);
    CHECK(stored.event(0).id.event == 2 * part + 1);
  }
}

TEST_CASE("A file that fails as it is closed does not replace the old one", "[failingCall]") {
  const Folder folder;
  const std::string path = folder.write("notes.txt", "old");
  JobInfo job;
  factsOf(job).force = true;
  OutputFile file(path, job);
  file.write("new");
  const FailingFileCall failing(Call::CloseAfterWriting, "notes.txt");
  CHECK_FAILS(file.commit(), "notes.txt: cannot write: Input/output error");
  CHECK(readFile(path) == "old");
  CHECK(std::ranges::distance(fs::directory_iterator(folder.path())) == 1);
}
