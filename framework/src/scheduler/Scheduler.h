#pragma once

#include <deque>

#include "Stream.h"
#include "WorkerQuota.h"

namespace pixreco::detail {

/// A job's threads and streams.
class Scheduler {
 public:
  Scheduler(const Graph& graph, const std::vector<Step>& steps, const Options& options, const Setup& setup,
            EventDispatcher& dispatcher, Failure& failure);

  /// Forgets the times and counts so far.
  void restartClock(Clock::time_point start);

  /// Returns once the dispatcher gives no more and all streams are idle. The calling thread only calls `watch`, about
  /// ten times a second, which must not throw.
  void drain(const std::function<void()>& watch);

  std::uint64_t eventsDone() const;
  /// For each of the graph's products, its rows in all events that have gone through, the warm-up included.
  std::vector<std::uint64_t> rowTotals() const;
  const std::deque<Stream>& streams() const { return streams_; }

 private:
  WorkerQuota quota_;
  tbb::task_arena workers_;
  WriteTurns writeTurns_;
  std::deque<DeviceShare> devices_;
  std::deque<Stream> streams_;
};

}  // namespace pixreco::detail
