#pragma once

#include "JobOutput.h"
#include "Outcome.h"
#include "scheduler/Scheduler.h"

namespace pixreco::detail {

/// Takes a job's events through the scheduler: first the warm-up, and then the timed phase. On the way it has the
/// output begin a new part whenever one is full.
class EventLoop {
 public:
  /// What the loop uses of its job.
  struct Context {
    const Graph& graph;
    const std::vector<Step>& steps;
    const ConditionsStore& conditions;
    const Options& options;
    const Setup& setup;
    Failure& failure;
    JobOutput& output;
    const Totals& earlierTotals;  ///< of the job that this one resumes
  };

  explicit EventLoop(const Context& job);

  /// Processes the events, and gives what it has measured.
  Outcome run(const ProgressCallback& goOn);

  // These are for use after run().

  Ending ending() const { return ending_; }
  /// The sums over all events so far, with those of the job that this one resumes.
  Totals totals() const;

 private:
  /// The warm-up, or the timed events.
  struct Phase {
    Clock::time_point deadline() const;

    std::uint64_t end;  ///< a position
    std::optional<double> seconds;
    bool warmingUp;
    Clock::time_point began = Clock::now();
  };

  Progress runPhase(const Phase& phase, const ProgressCallback& goOn);
  Progress progressOf(const Phase& phase) const;
  bool rollOver();
  void addStepTimes(Outcome& outcome) const;
  void noteEnding();

  Context job_;
  EventDispatcher dispatcher_;
  Scheduler scheduler_;
  Ending ending_;
  std::uint64_t warmupEvents_ = 0;
  std::vector<double> commitSecondsInWarmup_;  // by step
};

}  // namespace pixreco::detail
