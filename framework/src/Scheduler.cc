#include "Scheduler.h"

namespace pixreco::detail {

Scheduler::Scheduler(const Graph& graph, const std::vector<Step>& steps, const ConditionsStore& conditions,
                     const Setup& setup, bool tracing)
    : threadLimit_(tbb::global_control::max_allowed_parallelism, setup.threads + 1),  // TBB counts the watching thread
      workers_(static_cast<int>(setup.threads), 0),
      feed_(static_cast<Source&>(*graph.nodes().front()->module), conditions, failure_, setup.batch, setup.batchBytes) {
  const Schedule schedule{graph, steps, feed_, failure_, workers_, turnstile_, setup.streams > setup.threads, tracing};
  for (std::uint32_t index = 0; index < setup.streams; ++index) streams_.emplace_back(schedule, index);
}

Progress Scheduler::process(std::optional<std::uint64_t> events, std::optional<double> seconds, bool warmingUp,
                            const Job::Monitor& monitor) {
  const Clock::time_point start = Clock::now();
  const auto progress = [&] {
    Progress now{0, secondsSince(start), feed_.progress(), warmingUp};
    for (const Stream& stream : streams_) now.events += stream.eventsDone();
    return now;
  };
  for (Stream& stream : streams_) stream.restartClock(start);
  feed_.open(events, seconds);

  std::mutex mutex;
  std::condition_variable changed;
  std::size_t running = streams_.size();
  for (Stream& stream : streams_) {
    stream.run([&] {
      const std::scoped_lock lock(mutex);
      if (--running == 0) changed.notify_one();
    });
  }

  bool stopped = false;
  for (std::unique_lock lock(mutex);
       !changed.wait_for(lock, std::chrono::milliseconds(100), [&] { return running == 0; });) {
    if (!monitor || stopped || monitor(progress())) continue;
    stopped = true;
    feed_.stop();
  }
  if (stopped) failure_.record(UINT64_MAX, "the job was stopped before the end of its input");
  return progress();
}

}  // namespace pixreco::detail
