#pragma once

#include <functional>

#include "BatchData.h"
#include "GpuWaiter.h"
#include "StepTimer.h"
#include "Turnstile.h"

namespace pixreco::detail {

/// What a job's streams share.
struct Schedule {
  const Graph& graph;
  const std::vector<Step>& steps;
  Feed& feed;
  Failure& failure;
  tbb::task_arena& workers;
  Turnstile& turnstile;
  bool sharesThreads;  ///< there are more streams than threads
  bool tracing;
};

/// Takes one batch after another from the source through the steps.
class Stream {
 public:
  Stream(const Schedule& schedule, std::uint32_t index);

  /// Starts on the workers, and calls `done` when the feed has no more.
  Task run(std::function<void()> done);

  void restartClock(Clock::time_point start);
  std::uint64_t eventsDone() const { return eventsDone_; }
  const Statistics& statistics() const { return timer_.statistics; }
  const Tallies& tallies() const { return tallies_; }

 private:
  /// Some of the claimed events: all, unless the batch has been halved.
  struct Part {
    std::uint32_t first, count;
  };

  void begin(Part part);
  void start(const Step& step);
  void halveOrFail(Part part, const Step& step);
  void fail(Part part, const Node* culprit);
  void consume(Part part, Step::Action action);
  void account(Part part);

  Schedule schedule_;
  std::uint32_t repeatableSteps_;
  bool hasWriters_;
  Claim claim_;
  std::vector<Part> parts_;  // to do, the next one last
  BatchData data_;
  std::optional<GpuWaiter> gpuIdle_;
  StepTimer timer_;
  Tallies tallies_;
  std::atomic<std::uint64_t> eventsDone_ = 0;
};

}  // namespace pixreco::detail
