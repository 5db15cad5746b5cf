#include "Scheduler.h"

namespace pixreco::detail {

Scheduler::Scheduler(const Graph& graph, const std::vector<Step>& steps, const Options& options, const Setup& setup,
                     EventDispatcher& dispatcher, Failure& failure)
    : quota_(static_cast<int>(setup.threads)),
      workers_(static_cast<int>(setup.threads), 0),
      writeTurns_(workers_, setup.streams) {
  constexpr std::size_t megabyte = 1'000'000;
  const std::optional<std::uint32_t> megabytes = *options.deviceMemory;
  const std::size_t budget = megabytes ? *megabytes * megabyte : SIZE_MAX;
  for (const int device : setup.devices) devices_.emplace_back(device, budget, workers_);

  const Schedule schedule{.graph = graph,
                          .steps = steps,
                          .options = options,
                          .dispatcher = dispatcher,
                          .failure = failure,
                          .workers = workers_,
                          .writeTurns = writeTurns_,
                          .sharesThreads = setup.streams > setup.threads,
                          .runsEventByEvent = setup.streams == 1 && setup.batch == 1};
  for (std::uint32_t index = 0; index < setup.streams; ++index) {
    DeviceShare* device = devices_.empty() ? nullptr : &devices_[index % devices_.size()];
    if (device != nullptr) gpu::selectDevice(device->number);
    streams_.emplace_back(schedule, index, device);
  }
}

void Scheduler::restartClock(Clock::time_point start) {
  for (Stream& stream : streams_) stream.restartClock(start);
}

void Scheduler::drain(const std::function<void()>& watch) {
  std::mutex mutex;
  std::condition_variable changed;
  std::size_t running = streams_.size();
  for (Stream& stream : streams_) {
    stream.run([&] {
      const std::scoped_lock lock(mutex);
      --running;
      if (running == 0) changed.notify_one();
    });
  }
  constexpr std::chrono::milliseconds watchInterval(100);
  std::unique_lock lock(mutex);
  while (!changed.wait_for(lock, watchInterval, [&] { return running == 0; })) watch();
  for (Stream& stream : streams_) stream.settleCounts();
}

std::uint64_t Scheduler::eventsDone() const {
  std::uint64_t events = 0;
  for (const Stream& stream : streams_) events += stream.eventsDone();
  return events;
}

std::vector<std::uint64_t> Scheduler::rowTotals() const {
  std::vector<std::uint64_t> totals(streams_.front().rowTotals().size());
  for (const Stream& stream : streams_) {
    for (std::size_t product = 0; product < totals.size(); ++product) totals[product] += stream.rowTotals()[product];
  }
  return totals;
}

}  // namespace pixreco::detail
