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
  using OutputSink = std::function<void(std::size_t output, const Event& event, std::span<const AnyTable> tables)>;

  /// Takes the place of the configuration's source.
  std::shared_ptr<GivenSource> source = {};
  /// Gets each event's tables of the main output, in input order.
  Outputs::Sink listener = {};
  Rank rank = {};
  /// If several ranks share their outputs, this gets the tables of each output, and the first rank must store() them.
  OutputSink toFirstRank = {};
};

/// A configuration made ready to run, once.
class Job {
 public:
  /// Checks the configuration, then opens the input, loads the conditions and opens the outputs.
  explicit Job(Configuration configuration, Embedding embedding = {});

  const Options& options() const { return options_; }
  const Setup& setup() const { return setup_; }
  const JobInfo& info() const { return info_; }
  /// The tables that the listener gets.
  const std::vector<StoredTable>& tables() const;

  /// A failure from the first event on is not thrown but is in the outcome, since outputs and a summary exist in spite
  /// of it.
  Outcome run(const ProgressCallback& goOn = {});

  // The two halves of run().

  Outcome process(const ProgressCallback& goOn);
  void finish(Outcome& outcome);

  // Between the two halves, these join the work of other ranks to that of the first.

  JobIdentity identity() const;
  const std::vector<std::shared_ptr<Outputs>>& outputs() const { return graph_->outputs(); }
  Failure& failure() { return failure_; }
  Ending& ending() { return ending_; }
  /// The histograms, the States and the totals, as bytes.
  std::string savedSums() const;
  void addSums(std::string_view saved);
  void store(std::size_t output, const StoredEvent& event, std::span<const AnyTable> tables);

 private:
  bool ranksShareFiles() const { return setup_.ranks > 1 && !*options_.outputPerRank; }
  bool anyEventIsDone(const Outcome& outcome) const;
  void start();
  void beginModule(const Node& node);
  void beginModules();
  void openOutputs();
  void restoreEarlierSums();
  void connectOutputs();
  void endModule(const Node& node, Outcome& outcome);
  void closeOutputs(Outcome& outcome);

  std::chrono::steady_clock::time_point created_ = std::chrono::steady_clock::now();
  Configuration configuration_;
  Embedding embedding_;
  Options options_;
  JobInfo info_;
  std::deque<JobInfo> moduleInfos_;  // Each module has its own copy, so that its files are known to be its own.
  JobInputs inputs_;
  Setup setup_{};
  std::unique_ptr<Graph> graph_;
  std::unique_ptr<ConditionsStore> conditions_;
  std::vector<Step> steps_;
  Failure failure_;
  std::optional<JobOutput> storage_;
  Ending ending_;
  Totals totals_;
};

}  // namespace pixreco::detail
