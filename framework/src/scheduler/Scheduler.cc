#include "Scheduler.h"

namespace pixreco::detail {

Scheduler::Scheduler(const Graph& graph, const std::vector<Step>& steps, const Options& options, const Setup& setup,
                     EventDispatcher& dispatcher, Failure& failure)
    : quota_(static_cast<int>(setup.threads)), workers_(static_cast<int>(setup.threads), 0) {
  const std::size_t budget = *options.deviceMemory ? **options.deviceMemory * std::size_t{1'000'000} : SIZE_MAX;
  for (const int device : setup.devices) devices_.emplace_back(device, budget, workers_);

  const Schedule schedule{graph,   steps,    options,     dispatcher,
                          failure, workers_, writeQueue_, setup.streams > setup.threads};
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
      if (--running == 0) changed.notify_one();
    });
  }
  for (std::unique_lock lock(mutex);
       !changed.wait_for(lock, std::chrono::milliseconds(100), [&] { return running == 0; });)
    watch();
}

std::uint64_t Scheduler::eventsDone() const {
  std::uint64_t events = 0;
  for (const Stream& stream : streams_) events += stream.eventsDone();
  return events;
}

}  // namespace pixreco::detail
