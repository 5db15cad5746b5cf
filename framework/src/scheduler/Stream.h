#pragma once

#include <functional>

#include "DeviceShare.h"
#include "GpuWaiter.h"
#include "OrderedWriteQueue.h"
#include "StepTimer.h"
#include "batch/BatchData.h"
#include "graph/Totals.h"

namespace pixreco::detail {

/// What a job's streams share.
struct Schedule {
  const Graph& graph;
  const std::vector<Step>& steps;
  const Options& options;
  EventDispatcher& dispatcher;
  Failure& failure;
  tbb::task_arena& workers;
  OrderedWriteQueue& writeQueue;
  bool sharesThreads;  ///< there are more streams than threads
};

/// Takes one batch after another from the source through the steps.
class Stream {
 public:
  /// `device` is null on the CPU, and otherwise the current one.
  Stream(const Schedule& schedule, std::uint32_t index, DeviceShare* device);

  /// Starts on the workers, and calls `done` when the dispatcher has no more.
  Task run(std::function<void()> done);

  void restartClock(Clock::time_point start);
  std::uint64_t eventsDone() const { return eventsDone_; }
  const Statistics& statistics() const { return timer_.statistics; }
  const Totals& totals() const { return totals_; }

 private:
  /// Some of the claimed events: all, unless the batch has been split.
  struct Part {
    std::uint32_t first, count;
    bool alone = false;  ///< it is to have all of the GPU's memory
  };

  bool claim();
  void selectDevice() const;
  std::optional<Part> nextPart();
  void begin(Part part);
  void start(const Step& step);
  void retryOrFail(Part part, const Node* culprit);
  void skipOrFail(std::uint32_t index, const Node* culprit);
  void fail(Part part, const Node* culprit);
  std::string describeError(Part part, const Node* culprit) const;
  bool isGood(std::uint32_t index) const;
  void consume(Part part, Step::Action action);
  void account(Part part);

  Schedule schedule_;
  DeviceShare* device_;
  std::uint32_t repeatableSteps_;
  bool hasWriters_;
  InputBatch claim_;
  std::vector<Part> parts_;  // to do, the next one last
  std::vector<bool> skipped_;
  std::uint32_t fitting_ = maxBatch, partsSinceShortage_ = 0;  // the most events to try at once
  BatchData data_;
  std::optional<GpuWaiter> gpuIdle_;
  StepTimer timer_;
  Totals totals_;
  std::atomic<std::uint64_t> eventsDone_ = 0;
};

}  // namespace pixreco::detail
