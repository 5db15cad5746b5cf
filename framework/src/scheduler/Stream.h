#pragma once

#include <functional>

#include "DeviceShare.h"
#include "EventCounts.h"
#include "GpuWaiter.h"
#include "StepTimer.h"
#include "SubBatchQueue.h"
#include "WriteTurns.h"
#include "base/WriteQueue.h"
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
  WriteTurns& writeTurns;
  bool sharesThreads;     ///< There are more streams than threads.
  bool runsEventByEvent;  ///< There is one stream, and one event in a batch.
};

/// Takes one batch after another from the source through the steps:
///
///     claim() -> runProducers() -> runAnalyzers() -> runWriters() -> the outputs' queues
///                  ^        |
///                  '--------'  again if a table has grown, and in halves after a failure
///
/// The steps up to the last producer are called repeatable, since they have no side effects. A batch's ticket is its
/// number in input order. Writers that need that order work in turn, by tickets; an output's queue sorts by them.
///
/// Stream.cc has this loop, StreamSteps.cc the three steps, and StreamFailures.cc what happens when a step throws.
class Stream {
 public:
  /// `device` is null on the CPU, and otherwise the current GPU.
  Stream(const Schedule& schedule, std::uint32_t index, DeviceShare* device);

  /// Starts on the workers, and calls `done` when the dispatcher has no more events.
  DetachedTask run(std::function<void()> done);

  /// Makes the counts final; see EventCounts. Call it when all streams have ended.
  void settleCounts() { settleCountsBefore(UINT64_MAX); }

  void restartClock(Clock::time_point start);
  std::uint64_t eventsDone() const { return counts_.events(); }
  const Statistics& statistics() const { return timer_.statistics; }
  const Totals& totals() const { return totals_; }
  /// For each product, the rows of all events that have gone through.
  const std::vector<std::uint64_t>& rowTotals() const { return counts_.rows(); }

 private:
  enum class Attempt { Done, Grown, Failed };

  /// An output that takes its events through a WriteQueue, with those of the current batch.
  struct QueuedOutput {
    std::uint32_t step;
    Outputs* outputs;
    WriteQueue::Blocks blocks = {};
  };

  void sortSteps();
  bool claim() noexcept;
  void selectDevice() const;
  void leaveDevice();
  Task<> runBatch();

  Task<Attempt> runProducers(SubBatch events);
  Task<Attempt> runRepeatableSteps(SubBatch events);
  void start(const Step& step);
  void checkKernelErrors();

  Task<> runAnalyzers(SubBatch events);
  Task<> runGpuAnalyzers();
  void runHostAnalyzers(SubBatch events);
  void runHostAnalyzer(const Node& node, SubBatch events);

  Task<> runWriters(SubBatch events);
  void copyToQueue(QueuedOutput& output, SubBatch events);
  void pushToQueues();
  Task<> workOnQueues();
  bool workOnQueue(const QueuedOutput& output);

  void count(SubBatch events);
  void settleCountsBefore(std::uint64_t ticket);

  /// Whether an event of the input batch has been neither skipped nor overtaken by a failure.
  bool isGood(std::uint32_t index) const;
  /// Whether a module on the host is to see this event of the sub-batch.
  bool takes(const Node& node, SubBatch events, std::uint32_t event) const;
  /// Whether it is to see all of them, and they are several. It may then take them in one call.
  bool takesAll(const Node& node, SubBatch events) const;

  // These deal with the exception that is being handled. The culprit is the module that threw it, and is null
  // if it came from a copy or a wait.
  void retryOrFail(SubBatch events, const Node* culprit);
  void skipOrFail(std::uint32_t index, const Node* culprit);
  void fail(SubBatch events, const Node* culprit);
  void failOutsideModules(std::uint64_t position) noexcept;
  std::string describeError(SubBatch events, const Node* culprit) const;

  Schedule schedule_;
  DeviceShare* device_;
  bool isOnDevice_ = false;

  // The steps by their role, as indices into the plan.
  std::vector<std::uint32_t> repeatableSteps_;
  std::vector<std::uint32_t> gpuAnalyzers_;
  std::vector<std::uint32_t> hostAnalyzers_;
  std::vector<std::uint32_t> writersInTurn_;
  std::vector<QueuedOutput> queuedOutputs_;

  InputBatch input_;
  SubBatchQueue toDo_;
  std::vector<bool> skipped_;
  std::vector<std::uint32_t> goodEvents_;  // It is a member only to keep its memory.
  const Node* culprit_ = nullptr;          // the module to blame if the current step throws
  BatchData data_;
  std::optional<GpuWaiter> gpuIdle_;

  StepTimer timer_;
  Totals totals_;
  EventCounts counts_;
};

}  // namespace pixreco::detail
