// Random jobs, checked against what a plain loop over the events would give.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <random>
#include <set>

#include "support/Catch.h"

using namespace pixreco::test;

namespace {

const std::string stressed = R"(
source: {type: Counter, events: 60}
modules:
  trouble: {type: Trouble}
  copy: {type: Repeat, in: source, times: 3}
  some: {type: AtLeast, in: source}
  added: {type: Add, in: copy, amount: 1, when: some}
  late: {type: Trouble, backend: cpu, when: some}
  total: {type: Total, in: added}
  scribe: {type: Scribe}
outputs: {tables: {added: added}}
)";

constexpr int allEvents = 60;

/// The rows that the source Counter gives in an event.
int numbersIn(int event) { return event % 7; }

struct RandomJob {
  RandomJob(unsigned seed, const std::string& backend) : random(seed) {
    changes = {fmt::format("options.threads={}", between(1, 4)),
               fmt::format("options.streams={}", between(1, 6)),
               fmt::format("options.batch={}", between(1, 20)),
               fmt::format("options.shard={}/{}", shard, shards),
               fmt::format("options.skipEvents={}", skipped),
               fmt::format("options.onError={}", skips ? "skip" : "stop"),
               fmt::format("some.rows={}", leastRows),
               fmt::format("trouble.seed={}", seed),
               fmt::format("options.poisonMemory={}", seed % 2 == 0),
               fmt::format("options.syncModules={}", seed % 5 == 0)};
    if (backend == "cuda" && seed % 3 == 0) changes.emplace_back("options.devices=[0, 0]");
    for (const char* label : {"trouble", "late", "total", "scribe", "source"}) {
      if (between(0, 3) > 0) continue;
      failures[label] = between(skipped + 1, allEvents);
      changes.push_back(fmt::format("{}.failAt={}", label, failures[label]));
    }
  }

  int between(int low, int high) { return low + static_cast<int>(random() % (high - low + 1)); }

  bool isMine(int event) const { return (event - 1 - skipped) % shards == shard; }

  bool passesFilter(int event) const { return numbersIn(event) >= leastRows; }

  bool runsOn(const std::string& label, int event) const {
    if (label == "source") return true;
    if (label == "late" && !passesFilter(event)) return false;
    return isMine(event);
  }

  /// The first module to fail on an event, in the order of the phases.
  std::string culprit(int event) const {
    for (const std::string label : {"source", "trouble", "late", "total", "scribe"}) {
      if (runsOn(label, event) && failures.contains(label) && failures.at(label) == event) return label;
    }
    return "";
  }

  std::mt19937 random;
  int shards = between(1, 3);
  int shard = between(0, shards - 1);
  int skipped = between(0, 3);
  int leastRows = between(0, 6);
  bool skips = between(0, 1) == 1;
  std::map<std::string, int> failures;
  std::vector<std::string> changes;
};

struct Expected {
  explicit Expected(const RandomJob& job) {
    for (int event = job.skipped + 1; event <= allEvents && fatal.empty(); ++event) {
      const std::string culprit = job.culprit(event);
      if (culprit.empty()) {
        if (job.isMine(event)) keep(event, job.passesFilter(event) ? numbersIn(event) : 0);
      } else if (job.skips && culprit != "source" && culprit != "scribe") {
        skipped.push_back(event);
      } else {
        fatal = culprit == "source" ? "the source broke" : fmt::format(" failed on event {} of", event);
      }
    }
  }

  void keep(int event, int numbers) {
    events.push_back(event);
    for (int number = 0; number < numbers; ++number) {
      // The module `copy` gives each number three times, and `added` adds 1.
      values.insert(values.end(), 3, 10 * event + number + 1);
    }
  }

  std::vector<double> events;
  std::vector<double> values;
  std::vector<std::uint64_t> skipped;
  std::string fatal;
};

}  // namespace

BACKEND_TEST("Random jobs with delays and filters and failures give what a plain loop gives") {
  std::set<std::string> endings;
  for (unsigned seed = 0; seed < 150; ++seed) {
    const RandomJob job(seed, backend);
    const Expected expected(job);
    INFO(fmt::format("seed {}: {}", seed, fmt::join(job.changes, " ")));
    JobResult result = runJob(stressed, backend, job.changes);
    endings.insert(result.error.substr(0, result.error.find('(')));
    CHECK_CONTAINS(result.error, expected.fatal);
    CHECK(result.eventIds["event"] == expected.events);
    if (expected.events.empty()) continue;
    CHECK(result.table("added")["value"] == expected.values);
    CHECK(result.complete == expected.fatal.empty());
    if (!expected.fatal.empty()) continue;
    CHECK(result.error == "");
    CHECK(result.skipped == expected.skipped);
    CHECK(result.results["total"]["events"] == expected.events.size());
    CHECK(result.results["scribe"]["events"] == expected.events.size());
  }
  CHECK(endings.size() == 6);  // success, and each of the five failures
}

BACKEND_TEST("A failure at the start leaves no output and one at the end an incomplete one") {
  for (const std::string label : {"trouble", "late"}) {
    CHECK_FAILS(runJob(stressed, backend, {label + ".failIn=beginJob"}), "(Trouble) cannot start: as ordered");
    JobResult job = runJob(stressed, backend, {label + ".failIn=endJob"});
    CHECK_CONTAINS(job.error, "(Trouble) failed at the end of the job: as ordered");
    CHECK(job.eventIds["event"].size() == allEvents);
    CHECK_FALSE(job.complete);
  }
}

BACKEND_TEST("Poisoned memory shows a value that a module did not write") {
  const std::string job =
      "source: {type: Counter, events: 5}\nmodules: {f: {type: Forgetful}}\noutputs: {tables: {f: f}}\n";
  CHECK(runJob(job, backend, {"options.poisonMemory=true"}).table("f")["copy"] == std::vector<double>(5, 0xCDCD));
}

GPU_TEST("Within a budget batches are split and a large event gets the GPU to itself", "") {
  // Each event needs 3 MB, so two streams never fit in 5 MB together.
  const auto run = [](int megabytes) {
    return runJob(stressed, "cuda",
                  {"trouble.bytesPerEvent=3000000", "options.streams=4", "options.batch=8",
                   fmt::format("options.deviceMemory={}", megabytes)});
  };
  const JobResult roomy = run(1000);
  for (const int megabytes : {5, 20}) {
    const JobResult tight = run(megabytes);
    CHECK(tight.error == "");
    CHECK(tight.reruns > roomy.reruns);
    CHECK(tight.files == roomy.files);
  }
  CHECK_CONTAINS(run(2).error, "failed on event 1 of run 1: out of device memory");
  CHECK_FAILS(runJob(stressed, "cuda", {"options.devices=[0, 31]"}), "there is no GPU 31");
}
