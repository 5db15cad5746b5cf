// The short cut by which a module on the host takes all events of a batch in one call.
#include <fmt/format.h>

#include <atomic>

#include <pixreco/framework/detail/SmallEvents.h>

#include "framework/Toys.h"
#include "support/Catch.h"

using namespace pixreco;
using namespace pixreco::test;

namespace {

std::atomic<int> eventsTakenTogether = 0;

/// Keeps the rows whose value is even, and counts the others.
struct KeepEven : Module, detail::TakesSmallEvents {
  Input<Numbers> in{this, "in", ""};
  Parameter<bool> givesUp{this, "givesUp", false, "Leave each batch to the usual way, but only after doing it"};
  Parameter<std::uint64_t> badValue{this, "badValue", 0, ""};
  Output<Numbers> out{this, "out", ""};
  Output<std::uint32_t> odd{this, "odd", ""};

  std::uint32_t keepEven(View<const Numbers> numbers, TableBuilder<Numbers> kept) const {
    const std::uint32_t earlier = kept.rows();
    for (std::uint32_t i = 0; i < numbers.rows(); ++i) {
      if (numbers.value(i) == *badValue) throw std::runtime_error("a bad value");
      if (numbers.value(i) % 2 == 0) kept.append(numbers[i]);
    }
    return numbers.rows() - (kept.rows() - earlier);
  }

  void produce(Event& event) const { event.put(odd, keepEven(event[in], event.make(out))); }

  bool produceAll(detail::SmallEvents& events) const override {
    const std::optional<detail::JoinedRows<const Numbers>> numbers = events.join(in);
    if (!numbers) return false;
    const View<Scalar<std::uint32_t>> oddRows = events.makePerEvent(odd);
    const std::span<std::uint32_t> offsets = events.newOffsets();
    for (std::uint32_t event = 0; event < events.size(); ++event) {
      oddRows.value(event) = keepEven((*numbers)[event], events.make(out));
      offsets[event + 1] = events.make(out).rows();
    }
    events.divide(out, offsets);
    if (*givesUp) return false;
    eventsTakenTogether += static_cast<int>(events.size());
    return true;
  }
};
PIXRECO_MODULE(KeepEven, "");

std::atomic<int> eventsAnalysedTogether = 0;

struct SumValues : Analyzer, detail::AnalyzesSmallEvents {
  Input<Numbers> in{this, "in", ""};
  Parameter<bool> throws{this, "throws", false, ""};
  State<std::uint64_t> sum{this};

  void analyze(const Event& event) const override {
    for (const std::uint64_t value : event[in].value()) event[sum] += value;
  }

  bool analyzeAll(const detail::SmallEvents& events) const override {
    if (*throws) throw std::runtime_error("it broke");
    const std::optional<detail::JoinedRows<const Numbers>> numbers = events.join(in);
    if (!numbers) return false;
    for (const std::uint64_t value : numbers->all.value()) events[0][sum] += value;
    eventsAnalysedTogether += static_cast<int>(events.size());
    return true;
  }

  void endJob(Summary& summary) override { summary.add("sum", static_cast<double>(sum.merged())); }
};
PIXRECO_MODULE(SumValues, "");

/// Fails on the event 45, after the producers have done their work.
struct RefusesOneEvent : Analyzer {
  Parameter<bool> refuses{this, "refuses", false, ""};

  void analyze(const Event& event) const override {
    if (*refuses && event.id().event == 45) throw std::runtime_error("not this one");
  }
};
PIXRECO_MODULE(RefusesOneEvent, "");

/// Lends each event one row of a table of three.
struct LendsRows : Module {
  Output<Numbers> out{this, "out", ""};
  const HostTable<Numbers> table{{0, 2, 0}, {0, 3, 0}, {0, 4, 0}};

  void produce(Event& event) const { event.borrow(out, table.view().slice(event.position() % 3, 1)); }
};
PIXRECO_MODULE(LendsRows, "");

struct EverySecond : Filter {
  void produce(Event& event) const { event.put(accept, event.id().event % 2 == 0); }
};
PIXRECO_MODULE(EverySecond, "");

/// The module Repeat runs on the GPU in a job that has one, so KeepEven's tables come from there and go back.
const std::string evenJob = R"(
source: {type: Counter}
modules:
  lent: {type: LendsRows}
  second: {type: EverySecond}
  before: {type: Repeat, in: source}
  even: {type: KeepEven, in: before}
  after: {type: Repeat, in: even.out}
  judge: {type: RefusesOneEvent}
  sum: {type: SumValues, in: after.out}
outputs: {tables: {numbers: after.out, odd: even.odd}}
)";

/// Checks that batches of this size give what single events give. Returns how many events took the short cut.
int checkAgainstSingleEvents(const std::string& backend, int batch, std::vector<std::string> changes) {
  changes.emplace_back("options.batch=1");
  const JobResult single = runJob(evenJob, backend, changes);
  REQUIRE(single.table("numbers").at("value").size() > 10);

  eventsTakenTogether = 0;
  eventsAnalysedTogether = 0;
  changes.push_back(fmt::format("options.batch={}", batch));
  const JobResult together = runJob(evenJob, backend, changes);
  CHECK(together.files == single.files);
  CHECK(together.error == single.error);
  CHECK(together.skipped == single.skipped);
  CHECK(together.eventIds == single.eventIds);
  if (single.error.empty()) CHECK(together.results.at("sum") == single.results.at("sum"));
  return eventsTakenTogether;
}

}  // namespace

BACKEND_TEST("A module that takes a batch in one call gives the same tables") {
  CHECK(checkAgainstSingleEvents(backend, 10, {}) == 100);
  CHECK(checkAgainstSingleEvents(backend, 10, {"even.givesUp=true"}) == 0);
  CHECK(checkAgainstSingleEvents(backend, 10, {"even.when=second"}) == 0);
}

BACKEND_TEST("An error in a batch that is taken in one call names its event") {
  CHECK(checkAgainstSingleEvents(backend, 10, {"even.badValue=451"}) >= 40);
  CHECK(checkAgainstSingleEvents(backend, 10, {"even.badValue=451", "options.onError=skip"}) >= 90);
  const JobResult job = runJob(evenJob, backend, {"even.badValue=451", "options.batch=10"});
  CHECK(job.error == "module 'even' (KeepEven) failed on event 45 of run 1: a bad value");
}

BACKEND_TEST("An analyser and an output take a batch in one call only if they are to see all its events") {
  const auto analysedTogetherWith = [&](const std::vector<std::string>& changes) {
    checkAgainstSingleEvents(backend, 10, changes);
    return eventsAnalysedTogether.load();
  };
  CHECK(analysedTogetherWith({}) == 100);
  CHECK(analysedTogetherWith({"sum.when=second", "outputs.when=second"}) == 0);
  CHECK(analysedTogetherWith({"sum.in=lent", "outputs.tables.lent=lent"}) == 0);
  CHECK(analysedTogetherWith({"judge.refuses=true", "options.onError=skip"}) == 90);
  CHECK(analysedTogetherWith({"judge.refuses=true", "options.streams=1"}) == 40);

  const JobResult job = runJob(evenJob, backend, {"sum.throws=true", "options.batch=10", "options.onError=skip"});
  CHECK(job.error == "module 'sum' (SumValues) failed on the batch of 10 events from event 1 of run 1: it broke");
}

TEST_CASE("Borrowed rows go event by event") { CHECK(checkAgainstSingleEvents("cpu", 3, {"even.in=lent"}) == 0); }
