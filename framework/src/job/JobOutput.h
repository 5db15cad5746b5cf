#pragma once

#include <deque>

#include "base/Failure.h"
#include "graph/Setup.h"
#include "storage/OutputSeries.h"

namespace pixreco::detail {

/// Opens, fills and closes the files that hold a job's tables. There is a series of them for each stored output.
class JobOutput {
 public:
  JobOutput(const Graph& graph, const Options& options, const Setup& setup, Failure& failure)
      : graph_(graph), options_(options), setup_(setup), failure_(failure) {}

  /// Opens one of the graph's outputs, which is to hold the events of this shard.
  void open(Outputs& output, const JobIdentity& identity, Shard shard, const JobInfo& job);

  /// Has the streams write the outputs that are open, instead of store().
  void connectStreams();
  void store(const Outputs& output, const StoredEvent& event, std::span<const AnyTable> tables);

  /// The position at which a resumed job goes on, and the sums up to there. A kill may have left one output behind the
  /// others, and then these are of that one.
  std::uint64_t start() const;
  JobSums sumsAtStart() const;

  /// The position at which the next part is full.
  std::uint64_t partEnd() const;

  // No stream may be running during these.

  /// Closes the parts that are full at this position, and opens the next ones.
  void rollOver(std::uint64_t position, const Totals& totals);
  /// Closes the last parts, or drops them unless they are worth keeping. An error is recorded as the job's failure.
  std::vector<StoredAt> close(Ending ending, const Totals& totals, bool worthKeeping);

 private:
  struct OpenOutput {
    /// After a failed write its open part may end in the middle of an event, and must be dropped.
    bool isBroken() const { return hasFailed || (queue != nullptr && queue->failed()); }

    Outputs* module;
    std::unique_ptr<OutputSeries> series;
    std::unique_ptr<WriteQueue> queue = {};
    bool hasFailed = false;
  };

  const OutputSeries* furthestBehind() const;
  JobSums sumsAt(Ending& ending, const Totals& totals) const;

  const Graph& graph_;
  const Options& options_;
  const Setup& setup_;
  Failure& failure_;
  std::deque<OpenOutput> outputs_;
};

/// What a shard adds to the names of files. It is empty if the job is not divided.
std::string nameOf(Shard shard);

}  // namespace pixreco::detail
