#include "Headers.h"

using namespace pixreco;

/// Gives three events, with the numbers 10, 20 and 30.
struct OldSource : NumberedSource {
  Output<int> number{this, "number", "Ten times the event's number"};

  std::optional<Record> next() override {
    if (given_ == 3) return std::nullopt;
    ++given_;
    return Record{idOf(given_), sizeof(int), std::make_shared<int>(10 * given_)};
  }

  void produce(Event& event) const { event.put(number, event.record<int>()); }

 private:
  int given_ = 0;
};
PIXRECO_MODULE(OldSource, "A source that gives Records");

struct OldDoubler : Module {
  Input<int> number{this, "number", "A number that is not negative"};
  Output<int> twice{this, "twice", "Twice the number"};

  void produce(Event& event) const { event.put(twice, 2 * event[number]); }

#ifdef __CUDACC__
  void produce(Batch& batch) const {
    const gpu::Alarm negative = batch.alarm("the number is negative");
    const auto numbers = batch[number];
    const auto doubled = batch.makePerEvent(twice);
    forEachEvent(batch, [=] __device__(std::uint32_t event) {
      if (numbers[event].value(0) < 0) negative.raise();
      doubled[event].value(0) = 2 * numbers[event].value(0);
    });
  }
#endif
};
PIXRECO_MODULE(OldDoubler, "A producer with an Alarm");

// These only have to compile and link.

gpu::Alarm alarmOf(Batch& batch) { return batch.alarm("a message"); }

double secondsOfNoWork(cudaStream_t stream) {
  gpu::Marker start(gpu::Marker::Purpose::Timing);
  gpu::Marker end(gpu::Marker::Purpose::Timing);
  start.record(stream);
  end.record(stream);
  end.wait();
  return end.secondsSince(start);
}

float firstValue(const std::filesystem::path& file) {
  TextTable table(file, {"value"});
  const TextTable::Column value = table.column("value");
  return table.next() && table.has(value) ? table.real(value) : 0;
}
