#pragma once

#include <tbb/global_control.h>

#include <deque>

#include "Job.h"
#include "Stream.h"

namespace pixreco::detail {

/// A job's threads and streams.
class Scheduler {
 public:
  Scheduler(const Graph& graph, const std::vector<Step>& steps, const ConditionsStore& conditions, const Setup& setup,
            bool tracing);

  /// Processes events up to a limit, and returns when all streams are idle. The calling thread only watches.
  Progress process(std::optional<std::uint64_t> events, std::optional<double> seconds, bool warmingUp,
                   const Job::Monitor& monitor);

  Failure& failure() { return failure_; }
  const std::deque<Stream>& streams() const { return streams_; }

 private:
  tbb::global_control threadLimit_;
  tbb::task_arena workers_;
  Failure failure_;
  Feed feed_;
  Turnstile turnstile_{workers_};
  std::deque<Stream> streams_;
};

}  // namespace pixreco::detail
