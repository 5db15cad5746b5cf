#include <fmt/format.h>

#include "job/Job.h"
#include "support/Catch.h"

using namespace pixreco::test;

namespace {

using Changes = std::vector<std::string>;

/// Runs the job with several numbers of threads, streams and events a batch.
template <class Check>
void forEachSetup(const std::string& configuration, const std::string& backend, Changes changes, Check check) {
  for (const auto& [threads, streams, batch] : {std::tuple(1, 1, 1), {1, 3, 4}, {4, 4, 1}, {3, 7, 9}, {2, 2, 300}}) {
    INFO(threads << " threads, " << streams << " streams, batches of " << batch);
    changes.insert(changes.end(), {fmt::format("options.threads={}", threads),
                                   fmt::format("options.streams={}", streams), fmt::format("options.batch={}", batch)});
    check(runJob(configuration, backend, changes));
  }
}

/// The table that Repeat makes of the Counter's events.
template <class Wanted>
std::string numbers(int events, int times, int added, Wanted wanted) {
  std::string text = "event,small,value,copy\n";
  for (int event = 1; event <= events; ++event) {
    for (int i = 0; wanted(event) && i < event % 7 * times; ++i)
      text += fmt::format("{},{},{},{}\n", event, i / times, 10 * event + i / times + added, i % times);
  }
  return text;
}

bool always(int /*event*/) { return true; }

const std::string troubled = R"(
source: {type: Counter}
modules:
  trouble: {type: Trouble}
  copy: {type: Repeat, in: source}
  total: {type: Total, in: copy}
outputs: {tables: {numbers: copy}}
)";

}  // namespace

BACKEND_TEST("Events are written in input order and analysed once") {
  forEachSetup(troubled, backend, {}, [](JobResult job) {
    CHECK(job.error == "");
    CHECK(job.events == 100);
    CHECK(job.files["numbers"] == numbers(100, 1, 0, always));
    CHECK(job.results["total"]["events"] == 100);
  });
}

BACKEND_TEST("A chain to the host and back with a filter and an output that overflows") {
  const std::string chain = R"(
source: {type: Counter}
modules:
  total: {type: Total, in: last}
  last: {type: Add, in: onHost, amount: 5}
  onHost: {type: Add, in: many, amount: 1000, backend: cpu}
  many: {type: Repeat, in: first, times: 150, when: busy}
  busy: {type: AtLeast, in: first, rows: 4}
  first: {type: Add, in: source, amount: 20}
outputs: {tables: {last: last, sizes: many.rows, busy: busy}}
)";
  for (const std::string filterOn : {"auto", "cpu"}) {
    forEachSetup(chain, backend, {"busy.backend=" + filterOn}, [&](JobResult job) {
      CHECK(job.error == "");
      CHECK((job.files["last"] == numbers(100, 150, 1025, [](int event) { return event % 7 >= 4; })));
      CHECK(job.files["sizes"].starts_with("event,rows\n4,4\n5,5\n6,6\n11,4\n"));
      CHECK(job.files["busy"].starts_with("event,accept\n1,0\n2,0\n3,0\n4,1\n"));
      CHECK(job.results["total"]["events"] == 100);
      CHECK((job.reruns > 0) == (backend == "cuda"));
    });
  }
}

BACKEND_TEST("Filters chain and gate analysers and the outputs") {
  const std::string gated = R"(
source: {type: Counter, events: 70}
modules:
  some: {type: AtLeast, in: source, rows: 3}
  fewer: {type: AtLeast, in: source, rows: 0, when: some}
  total: {type: Total, in: source, when: fewer}
  first: {type: FirstTwice, in: source, when: fewer}
outputs: {tables: {numbers: source.numbers, first: first}, when: fewer}
)";
  forEachSetup(gated, backend, {}, [](JobResult job) {
    CHECK(job.files["numbers"] == numbers(70, 1, 0, [](int event) { return event % 7 >= 3; }));
    CHECK(job.results["total"]["events"] == 40);
    CHECK(job.files["first"].starts_with("event,small,value,copy\n3,0,30,0\n3,0,30,1\n4,0,40,0\n"));
  });
}

BACKEND_TEST("The first failure in input order is reported and the events before it are kept") {
  const auto check = [&](const std::string& change, const std::string& message) {
    forEachSetup(troubled, backend, {change}, [&](JobResult job) {
      CHECK(job.error == message);
      CHECK(job.files["numbers"] == numbers(40, 1, 0, always));
      CHECK(job.events == 40);
    });
  };
  check("trouble.failAt=[42, 41, 77]", "module 'trouble' (Trouble) failed on event 41 of run 1: as ordered");
  check("total.failAt=41", "module 'total' (Total) failed on event 41 of run 1: as ordered");
  check("source.failAt=41", "the source broke");
}

TEST_CASE("A job that fails on its first event leaves no file") {
  const JobResult job = runJob(troubled, "cpu", {"trouble.failAt=1"});
  CHECK_CONTAINS(job.error, "event 1 ");
  CHECK(job.files.empty());
}

GPU_TEST("A batch that does not fit in device memory is halved", "[faults]") {
  JobResult job = runJob(troubled, "cuda", {"trouble.fitting=5", "options.batch=32"});
  CHECK(job.error == "");
  CHECK(job.files["numbers"] == numbers(100, 1, 0, always));
  CHECK(job.results["total"]["events"] == 100);
  CHECK_CONTAINS(runJob(troubled, "cuda", {"trouble.fitting=0"}).error, "event 1 of run 1: out of device memory");
}

// A fault spoils the process's CUDA context, so the next test runs this in a process of its own.
TEST_CASE("Provoke a GPU fault", "[.]") {
  CHECK_CONTAINS(runJob(troubled, "cuda", {"trouble.fault=true"}).error, "illegal memory access");
}

TEST_CASE("Provoke a GPU fault with a wait after each module", "[.]") {
  const std::string error =
      runJob(troubled, "cuda",
             {"trouble.fault=true", "options.syncModules=true", "options.streams=1", "options.batch=10"})
          .error;
  CHECK_CONTAINS(error, "module 'trouble' (Trouble) failed on the batch");
}

GPU_TEST("A GPU fault ends the job with a message", "[faults][realGpu]") {
  for (const char* name : {"Provoke a GPU fault", "Provoke a GPU fault with a wait after each module"}) {
    const CommandResult child = shell(fmt::format("'{}/bin/pixreco-tests' '{}'", buildFolder().string(), name));
    CHECK_CONTAINS(child.out, "All tests passed (1 assertion");
  }
}

BACKEND_TEST("Each event gets the conditions of its run") {
  const std::string ranges = R"(
source: {type: Counter, run: 10, eventsPerRun: 3, events: 12}
conditions:
  - {type: LevelSource, value: 1, runs: [5, 10]}
  - {type: LevelSource, value: 3, runs: 13}
  - {type: LevelSource, value: 2, runs: [11, 12]}
modules:
  level: {type: TwiceTheLevel}
outputs: {tables: {level: level}}
)";
  const std::vector<double> levels = {2, 2, 2, 4, 4, 4, 4, 4, 4, 6, 6, 6};
  forEachSetup(ranges, backend, {}, [&](const JobResult& job) { CHECK(job.table("level")["out"] == levels); });
  forEachSetup(ranges, backend, {"source.events=20"}, [&](const JobResult& job) {
    CHECK(job.error == "no entry under 'conditions' covers run 14: there is no Level for it");
    CHECK(job.table("level")["out"] == levels);
  });
}

TEST_CASE("An optional condition may be left out") {
  const std::string job =
      "source: {type: Counter, events: 1}\nmodules: {l: {type: LevelIfAny}}\noutputs: {tables: {l: l}}\n";
  CHECK(runJob(job, "cpu").files["l"] == "event,out\n1,-1\n");
  CHECK(runJob(job + "conditions: {type: LevelSource, value: 4}", "cpu").files["l"] == "event,out\n1,4\n");
}

TEST_CASE("An optional condition may be there for some runs only") {
  const std::string job = R"(
source: {type: Counter, events: 3, eventsPerRun: 1}
conditions: {type: LevelSource, value: 4, runs: 2}
modules: {l: {type: LevelIfAny}}
outputs: {tables: {l: l}}
)";
  CHECK(runJob(job, "cpu").files["l"] == "event,out\n1,-1\n2,4\n3,-1\n");

  // A module that does not ask for each run can do the runs that have the condition.
  JobResult result = runJob(job, "cpu", {"l.type=LevelIfProvided", "source.run=2"});
  CHECK(result.files["l"] == "event,out\n1,4\n");
  CHECK(result.error == "no entry under 'conditions' covers run 3: there is no Level for it");

  // A histogram gets its bins from the first run that has the condition.
  result = runJob(job, "cpu", {"c.type=CountersByLevel", "source.run=2", "options.maxEvents=1"});
  CHECK(result.error == "");
  CHECK(result.results["c"]["counters"] == 4);
}

TEST_CASE("Columns may have the names that the formats use themselves") {
  const Folder folder;
  for (const char* name : {"a.h5", "a/"}) {
    pixreco::detail::Configuration job(
        "source: {type: Counter}\nmodules: {c: {type: Clashing}}\noutputs: {tables: {c: c}}", "job");
    job.setOption("output", folder / name, "--output");
    CHECK_FALSE(pixreco::detail::Job(job).run().error);
  }
  CHECK_CONTAINS(command("compare " + folder / "a.h5 " + folder / "a").out, "Equal: 200 values");
}

TEST_CASE("Objects and numbers pass between host modules") {
  const std::string objects = R"(
source: {type: Counter, events: 10}
modules:
  some: {type: AtLeast, in: source, rows: 0}
  copy: {type: Repeat, in: source, when: some}
  length: {type: NameLength, name: source}
outputs: {tables: {length: length}}
)";
  CHECK(runJob(objects, "cpu").table("length")["length"] == std::vector<double>{7, 7, 7, 7, 7, 7, 7, 7, 7, 8});
  CHECK(runJob(objects, "cpu", {"length.extra=copy"}).table("length")["length"] ==
        std::vector<double>{8, 9, 10, 11, 12, 13, 7, 8, 9, 11});
  CHECK_CONTAINS(runJob(objects, "cpu", {"length.extra=copy", "some.rows=1"}).error,
                 "event 7 of run 1: the input 'extra' has no value");
}

TEST_CASE("The warm-up is processed but not counted") {
  JobResult job = runJob(troubled, "cpu", {"options.warmup=7", "options.maxEvents=11", "options.batch=5"});
  CHECK(job.events == 11);
  CHECK(job.files["numbers"] == numbers(18, 1, 0, always));
  CHECK(runJob(troubled, "cpu", {"options.maxEvents=0"}).files["numbers"] == numbers(0, 1, 0, always));
  CHECK(runJob(troubled, "cpu", {"options.duration=0"}).events == 0);
}

TEST_CASE("A batch is bounded in bytes") {
  // A batch that holds the failing event is halved, which shows how large it was.
  const auto reruns = [](int bytes) {
    return runJob(troubled, "cpu",
                  {"trouble.failAt=1", "options.streams=1", "options.batch=64",
                   fmt::format("options.batchBytes={}", bytes)})
        .reruns;
  };
  CHECK(reruns(1) == 0);
  CHECK(reruns(4500) == 2);
  CHECK(reruns(1'000'000) == 6);
}
