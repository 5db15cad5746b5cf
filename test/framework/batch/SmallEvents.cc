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
outputs: {tables: {numbers: after.out, odd: even.odd}}
)";

/// Checks that batches of this size give what single events give. Returns how many events took the short cut.
int checkAgainstSingleEvents(const std::string& backend, int batch, std::vector<std::string> changes) {
  changes.emplace_back("options.batch=1");
  const JobResult single = runJob(evenJob, backend, changes);
  REQUIRE(single.table("numbers").at("value").size() > 10);

  eventsTakenTogether = 0;
  changes.push_back(fmt::format("options.batch={}", batch));
  const JobResult together = runJob(evenJob, backend, changes);
  CHECK(together.files == single.files);
  CHECK(together.error == single.error);
  CHECK(together.skipped == single.skipped);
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

TEST_CASE("Borrowed rows go event by event") { CHECK(checkAgainstSingleEvents("cpu", 3, {"even.in=lent"}) == 0); }
