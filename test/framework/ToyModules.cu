// Modules that do little, for testing the framework. Event n has the numbers 0 to n % 7 - 1.
#include <chrono>
#include <thread>

#include <pixreco/framework/Histogram.h>
#include <pixreco/framework/NumberedSource.h>

#include "Toys.h"

using namespace pixreco;

namespace {

struct Counter : NumberedSource {
  Parameter<std::uint64_t> events{this, "events", 100, "", between(0, 1e9)};
  Parameter<std::uint64_t> failAt{this, "failAt", 0, ""};
  Output<Numbers> numbers{this, "numbers", ""};
  Output<std::string> name{this, "name", ""};
  std::uint64_t last = 0;
  NeededEvents needed;

  bool needsCores() const override { return false; }
  void expect(const NeededEvents& announced) override { needed = announced; }

  std::optional<SourceEvent> next() override {
    if (last == *events) return std::nullopt;
    ++last;
    if (last == *failAt) throw std::runtime_error("the source broke");
    return SourceEvent{idOf(last), 1000};
  }
  void produce(Event& event) const {
    if (!needed.has(event.id().event - 1)) throw std::logic_error("this event was said not to be needed");
    for (std::uint8_t i = 0; i < event.id().event % 7; ++i)
      event.make(numbers).append({i, 10 * event.id().event + i, 0});
    event.put(name, "event " + std::to_string(event.id().event));
  }
};
PIXRECO_MODULE(Counter, "");

struct Repeat : Module {
  Input<Numbers> in{this, "in", ""};
  Parameter<std::uint16_t> times{this, "times", 1, ""};
  Output<Numbers> out{this, "out", ""};
  Output<std::uint32_t> rows{this, "rows", ""};

  void produce(Event& event) const {
    const View<const Numbers> numbers = event[in];
    for (std::uint32_t i = 0; i < numbers.rows() * *times; ++i) {
      event.make(out).append(
          {numbers.small(i / *times), numbers.value(i / *times), static_cast<std::uint16_t>(i % *times)});
    }
    event.put(rows, numbers.rows());
  }
#ifdef TOYS_HAVE_GPU_CODE
  void produce(Batch& batch) const {
    const auto numbers = batch[in];
    emitRows(batch, out, numbers, [=, count = *times] __device__(std::uint32_t event, std::uint32_t row, auto emit) {
      for (std::uint16_t copy = 0; copy < count; ++copy)
        emit(Numbers::Row{numbers[event].small(row), numbers[event].value(row), copy});
    });
    const auto sizes = batch.makePerEvent(rows);
    forEachEvent(batch, [=] __device__(std::uint32_t event) { sizes[event].value(0) = numbers[event].rows(); });
  }
#endif
};
PIXRECO_MODULE(Repeat, "");

struct Add : Module {
  Input<Numbers> in{this, "in", ""};
  Parameter<std::uint64_t> amount{this, "amount", required, "What to add"};
  Output<Numbers> out{this, "out", ""};

  void produce(Event& event) const {
    for (std::uint32_t i = 0; i < event[in].rows(); ++i)
      event.make(out).append({event[in].small(i), event[in].value(i) + *amount, event[in].copy(i)});
  }
#ifdef TOYS_HAVE_GPU_CODE
  void produce(Batch& batch) const {
    const auto from = batch[in];
    const auto to = batch.makeLike(out, from);
    forEachRow(batch, from, [=, add = *amount] __device__(std::uint32_t event, std::uint32_t row) {
      to[event].set(row, {from[event].small(row), from[event].value(row) + add, from[event].copy(row)});
    });
  }
#endif
};
PIXRECO_MODULE(Add, "");

struct AtLeast : Filter {
  Input<Numbers> in{this, "in", ""};
  Parameter<std::uint32_t> rows{this, "rows", 1, ""};

  void produce(Event& event) const { event.put(accept, event[in].rows() >= *rows); }
#ifdef TOYS_HAVE_GPU_CODE
  void produce(Batch& batch) const {
    const auto numbers = batch[in];
    const auto passed = batch.makePerEvent(accept);
    forEachEvent(batch, [=, least = *rows] __device__(std::uint32_t event) {
      passed[event].value(0) = numbers[event].rows() >= least;
    });
  }
#endif
};
PIXRECO_MODULE(AtLeast, "");

/// Takes an uneven time, so that streams overtake each other, and fails when told to.
struct Trouble : Module {
  Parameter<std::vector<std::uint64_t>> failAt{this, "failAt", {}, ""};
  Parameter<std::uint32_t> fitting{this, "fitting", 4096, "A larger batch runs out of device memory"};
  Parameter<bool> fault{this, "fault", false, ""};
  Parameter<std::string> failIn{this, "failIn", "", ""};
  Parameter<std::uint64_t> seed{this, "seed", 0, ""};
  Parameter<std::size_t> bytesPerEvent{this, "bytesPerEvent", 0, "Of device memory"};
  Output<int> one{this, "one", ""};

  void beginJob(const JobInfo& /*job*/) override {
    if (*failIn == "beginJob") throw std::runtime_error("as ordered");
  }
  void endJob(Summary& /*summary*/) override {
    if (*failIn == "endJob") throw std::runtime_error("as ordered");
  }

  void check(const EventId& id) const {
    if (std::ranges::count(*failAt, id.event) > 0) throw std::runtime_error("as ordered");
  }
  void produce(Event& event) const {
    std::this_thread::sleep_for(std::chrono::microseconds((event.id().event + *seed) * 7919 % 400));
    check(event.id());
    event.put(one, 1);
  }
#ifdef TOYS_HAVE_GPU_CODE
  void produce(Batch& batch) const {
    const auto ones = batch.makePerEvent(one);
    const std::size_t offset = *fault ? std::size_t{1} << 45 : 0;
    forEachEvent(batch, [=] __device__(std::uint32_t event) { ones[event].value(offset) = 1; });
    for (std::uint32_t event = 0; event < batch.events(); ++event) check(batch.id(event));
    batch.arena().array<std::byte>(batch.events() * *bytesPerEvent);
    if (batch.events() > *fitting) batch.arena().array<std::byte>(std::size_t{1} << 42);
  }
#endif
};
PIXRECO_MODULE(Trouble, "");

/// Must be kept from events without numbers.
struct FirstTwice : Module {
  Input<Numbers> in{this, "in", ""};
  Output<Numbers> out{this, "out", ""};

  void produce(Event& event) const {
    for (std::uint16_t i = 0; i < 2; ++i) event.make(out).append({0, event[in].value(0), i});
  }
#ifdef TOYS_HAVE_GPU_CODE
  void produce(Batch& batch) const {
    emitRows(batch, out, 2, [numbers = batch[in]] __device__(std::uint32_t event, std::uint32_t i, auto emit) {
      if (numbers[event].rows() == 0) __trap();
      emit(Numbers::Row{0, numbers[event].value(0), static_cast<std::uint16_t>(i)});
    });
  }
#endif
};
PIXRECO_MODULE(FirstTwice, "");

struct NameLength : Module {
  Input<std::string> name{this, "name", ""};
  Input<std::uint32_t> extra{this, "extra", "", optional};
  Output<std::size_t> length{this, "length", ""};

  void produce(Event& event) const { event.put(length, event[name].size() + (extra.connected() ? event[extra] : 0)); }
};
PIXRECO_MODULE(NameLength, "");

struct Total : Analyzer {
  Input<Numbers> in{this, "in", ""};
  Parameter<std::uint64_t> failAt{this, "failAt", 0, ""};
  State<std::uint64_t> events{this};
  State<std::uint64_t> sum{this};

  void analyze(const Event& event) const override {
    if (event.id().event == *failAt) throw std::runtime_error("as ordered");
    ++event[events];
    for (const std::uint64_t value : event[in].value()) event[sum] += value;
  }
  void endJob(Summary& summary) override {
    summary.add("events", events.merged());
    summary.add("sum", sum.merged());
  }
};
PIXRECO_MODULE(Total, "");

struct Scribe : Writer {
  Parameter<std::uint64_t> failAt{this, "failAt", 0, ""};
  std::uint64_t last = 0;
  std::uint64_t events = 0;

  void write(const Event& event) override {
    if (event.id().event == *failAt) throw std::runtime_error("as ordered");
    if (event.id().event <= last) throw std::logic_error("out of order");
    last = event.id().event;
    ++events;
  }
  void endJob(Summary& summary) override { summary.add("events", events); }
};
PIXRECO_MODULE(Scribe, "");

/// Makes a row, and leaves it as it finds it.
struct Forgetful : Module {
  Output<Numbers> out{this, "out", ""};

  void produce(Event& event) const { event.make(out).resize(1); }
#ifdef TOYS_HAVE_GPU_CODE
  void produce(Batch& batch) const { batch.makePerEvent(out); }
#endif
};
PIXRECO_MODULE(Forgetful, "");

PIXRECO_TABLE(Awkward, (int, event, "", ""), (int, offsets, "", ""));

/// Its columns have names that the formats use themselves.
struct Clashing : Module {
  Output<Awkward> out{this, "out", ""};

  void produce(Event& event) const { event.make(out).append({-1, -2}); }
};
PIXRECO_MODULE(Clashing, "");

struct Level {
  int value;
};

struct LevelSource : ConditionsSource {
  Parameter<int> value{this, "value", 0, ""};
  Provides<Level> level{this, [this](const JobInfo&) { return Level{*value}; }};
};
PIXRECO_MODULE(LevelSource, "");

struct LevelIfAny : Module {
  Condition<Level> level{this, optional};
  Output<int> out{this, "out", ""};

  void produce(Event& event) const { event.put(out, event.has(level) ? event[level].value : -1); }
};
PIXRECO_MODULE(LevelIfAny, "");

/// Knows only whether any run has the level.
struct LevelIfProvided : Module {
  Condition<Level> level{this, optional};
  Condition<int> derived{this, [this](const Conditions& known) { return level.provided() ? known[level].value : -1; }};
  Output<int> out{this, "out", ""};

  void produce(Event& event) const { event.put(out, event[derived]); }
};
PIXRECO_MODULE(LevelIfProvided, "");

/// The level is its number of counters.
struct CountersByLevel : Analyzer {
  Condition<Level> level{this, optional};
  Counters counters{this, "counters", "", [this](const Conditions& known) { return known[level].value; }};

  void analyze(const Event& event) const override { event[counters].add(0); }
  void endJob(Summary& summary) override { summary.add("counters", counters.merged().axes.at(0).bins()); }
};
PIXRECO_MODULE(CountersByLevel, "");

struct TwiceTheLevel : Module {
  Condition<Level> level{this};
  Condition<int> twice{this, [this](const Conditions& known) { return 2 * known[level].value; }};
  Output<int> out{this, "out", ""};

  void produce(Event& event) const { event.put(out, event[twice]); }
#ifdef TOYS_HAVE_GPU_CODE
  void produce(Batch& batch) const {
    const auto values = batch.makePerEvent(out);
    forEachEvent(batch, [=, value = batch[twice]] __device__(std::uint32_t event) { values[event].value(0) = value; });
  }
#endif
};
PIXRECO_MODULE(TwiceTheLevel, "");

}  // namespace
