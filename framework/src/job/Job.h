#pragma once

#include <chrono>

#include "JobOutput.h"
#include "Outcome.h"
#include "base/Failure.h"
#include "graph/ConditionsStore.h"
#include "graph/Plan.h"

namespace pixreco::detail {

/// What a program that runs a job adds to the configuration.
struct Embedding {
  /// Takes the place of the configuration's source.
  std::shared_ptr<GivenSource> source = {};
  /// Gets each event's output tables, in input order.
  Outputs::Sink listener = {};
  /// If there are several ranks, only the first has an output, and only store() writes to it.
  Rank rank = {};
};

/// A configuration made ready to run, once.
class Job {
 public:
  /// Checks the configuration, then opens the input, loads the conditions and opens the outputs.
  explicit Job(Configuration configuration, Embedding embedding = {});

  const Options& options() const { return options_; }
  const Setup& setup() const { return setup_; }
  const JobInfo& info() const { return info_; }
  const std::vector<StoredTable>& tables() const;

  /// Failures from the first event on are in the outcome, since outputs and a summary exist in spite of them.
  Outcome run(const ProgressCallback& goOn = {});

  // The two halves of run(), and what joins the work of other ranks between them.

  Outcome process(const ProgressCallback& goOn);
  void finish(Outcome& outcome);

  Failure& failure() { return failure_; }
  Ending& ending() { return ending_; }
  std::string savedState() const { return saveState(*graph_, totals_); }
  void addState(std::string_view saved) { detail::addState(saved, *graph_, totals_); }
  void store(const StoredEvent& event, std::span<const AnyTable> tables) { output_.store(event, tables); }

 private:
  void checkOptions() const;
  void beginModule(const Node& node);
  void begin();
  void openOutputs(const Provenance::Files& files);

  std::chrono::steady_clock::time_point created_ = std::chrono::steady_clock::now();
  Configuration configuration_;
  Embedding embedding_;
  Options options_;
  JobInfo info_;
  std::deque<JobInfo> moduleInfos_;
  Setup setup_{};
  std::unique_ptr<Graph> graph_;
  std::unique_ptr<ConditionsStore> conditions_;
  std::vector<Step> steps_;
  JobOutput output_;
  Failure failure_;
  Ending ending_;
  Totals totals_;
};

}  // namespace pixreco::detail
