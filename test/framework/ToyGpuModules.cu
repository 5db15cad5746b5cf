// Toy modules for what only a GPU job has: analysers of batches, error flags and the workspace.
#include <deque>
#include <mutex>
#include <new>

#include <pixreco/DataFormats/algorithm/DeviceWorkspace.h>

#include "Toys.h"

using namespace pixreco;

namespace {

/// Counts the events and adds up the values. On the GPU it fails on the value `badValue`.
struct TotalOnBothSides : Analyzer {
  struct Sums {
    std::uint32_t events = 0;
    std::uint32_t values = 0;
    std::uint32_t rowsOfRejected = 0;
  };

  Input<Numbers> in{this, "in", ""};
  Parameter<std::uint64_t> badValue{this, "badValue", 0, ""};
  Parameter<bool> rare{this, "rare", false, ""};
  Scratch<Sums*> ofStream{this};

  Memory memory = Memory::Host;
  mutable std::mutex mutex;
  mutable std::deque<Buffer> allSums;  // Kernels can write to pinned memory, and the host reads it without a copy.

  const char* hostOnlyParameter() const override { return *rare ? "rare" : nullptr; }
  void beginJob(const JobInfo& job) override { memory = job.hostMemory(); }

  template <class Events>
  Sums* sumsFor(Events& events) const {
    const std::scoped_lock lock(mutex);
    if (events[ofStream] == nullptr) events[ofStream] = new (allSums.emplace_back(memory, sizeof(Sums)).data()) Sums;
    return events[ofStream];
  }

  void analyze(const Event& event) const override {
    Sums* sums = sumsFor(event);
    ++sums->events;
    for (const std::uint64_t value : event[in].value()) sums->values += value;
  }

#ifdef TOYS_HAVE_GPU_CODE
  void analyze(Batch& batch) const {
    Sums* sums = sumsFor(batch);
    const auto numbers = batch[in];
    const Gate gate = batch.gate();
    forEachEvent(batch, [=] __device__(std::uint32_t /*event*/) {
      atomic::add(sums->events, 1);
      for (std::uint32_t other = 0; other < numbers.events(); ++other) {
        if (!gate.passes(other)) atomic::add(sums->rowsOfRejected, numbers[other].rows());
      }
    });
    const gpu::ErrorFlag isBad = batch.alarm("a bad value");
    forEachRow(batch, numbers, [=, bad = *badValue] __device__(std::uint32_t event, std::uint32_t row) {
      atomic::add(sums->values, numbers[event].value(row));
      if (numbers[event].value(row) == bad) isBad.raise();
    });
  }
#endif

  void endJob(Summary& summary) override {
    Sums all;
    for (const Buffer& buffer : allSums) {
      const auto* sums = reinterpret_cast<const Sums*>(buffer.data());
      all.events += sums->events;
      all.values += sums->values;
      all.rowsOfRejected += sums->rowsOfRejected;
    }
    summary.add("events", all.events);
    summary.add("sum", all.values);
    summary.add("rows of rejected events", all.rowsOfRejected);
  }
};
PIXRECO_MODULE(TotalOnBothSides, "");

#ifdef TOYS_HAVE_GPU_CODE

/// Fails by an error flag unless the value of each row goes with its `small`, as the Counter makes them, and is not
/// `badValue`. It traps on a row that was never written, if memory is poisoned.
struct CheckNumbers : Filter {
  Input<Numbers> in{this, "in", ""};
  Parameter<std::uint64_t> badValue{this, "badValue", 0, ""};

  void produce(Batch& batch) const {
    const auto numbers = batch[in];
    const gpu::ErrorFlag isBad = batch.alarm("a bad value");
    forEachRow(batch, numbers, [=, bad = *badValue] __device__(std::uint32_t event, std::uint32_t row) {
      const Numbers::Row number = numbers[event][row];
      if (number.small == Arena::poisonByte) __trap();
      if (number.value == bad || number.value % 10 != number.small) isBad.raise();
    });
    const auto passed = batch.makePerEvent(accept);
    forEachEvent(batch, [=] __device__(std::uint32_t event) { passed[event].value(0) = true; });
  }
};
PIXRECO_MODULE(CheckNumbers, "");

#ifdef __CUDACC__
__device__ void extendInKernel(Temporary<int> table) { table.extend(1); }
#endif

/// Copies its input, once a private table has found room for as many rows. That table starts with room for one.
struct CopyViaWorkspace : Module {
  Input<Numbers> in{this, "in", ""};
  Parameter<std::uint32_t> mostRows{this, "mostRows", 1'000'000, ""};
  Output<Numbers> out{this, "out", ""};

  void produce(Batch& batch) const {
    const Temporary<int> seen = batch.workspace().temporary<int>(1, {*mostRows, "too many numbers"});
    const auto from = batch[in];
    const auto to = batch.makeLike(out, from);
    forEachRow(batch, from, [=] __device__(std::uint32_t, std::uint32_t) { extendInKernel(seen); });
    forEachRow(batch, from,
               [=] __device__(std::uint32_t event, std::uint32_t row) { to[event].set(row, from[event][row]); });
  }
};
PIXRECO_MODULE(CopyViaWorkspace, "");

/// Emits one row when it is asked for the first time, and `later` rows after that.
struct Unsteady : Module {
  Parameter<std::uint32_t> later{this, "later", 1, ""};
  Output<Numbers> out{this, "out", ""};

  void produce(Batch& batch) const {
    auto* calls = batch.arena().array<std::uint32_t>(batch.events());
    gpu::fillAsync(calls, 0, batch.events() * sizeof(std::uint32_t), batch.stream());
    emitRows(batch, out, 1, [=, laterRows = *later] __device__(std::uint32_t event, std::uint32_t, auto emit) {
      const std::uint32_t rows = atomic::add(calls[event], 1) == 0 ? 1 : laterRows;
      for (std::uint32_t row = 0; row < rows; ++row) emit(Numbers::Row{});
    });
  }
};
PIXRECO_MODULE(Unsteady, "");

#endif

}  // namespace
