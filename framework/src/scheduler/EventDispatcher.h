#pragma once

#include <atomic>
#include <chrono>
#include <mutex>

#include "base/Failure.h"
#include "batch/InputBatch.h"
#include "graph/ConditionsStore.h"
#include "graph/Setup.h"

namespace pixreco::detail {

using Clock = std::chrono::steady_clock;

/// Takes events from the source and gives them to the streams in batches, to one stream at a time. It numbers the
/// events with their positions in the job, and drops those of other shards.
class EventDispatcher {
 public:
  /// The events before `start` have been done by an earlier job.
  EventDispatcher(Source& source, const ConditionsStore& conditions, Failure& failure, const Options& options,
                  const Setup& setup, std::uint64_t start);

  // These are for use while no stream runs.

  /// Gives out events up to a position, and until a time.
  void open(std::uint64_t end, Clock::time_point deadline);
  bool isOpen() const;
  /// Reads one event ahead to find out. An error there counts as more input, and is reported when its turn comes.
  bool inputHasEnded();

  /// Ends the giving out for good. Any thread may call it.
  void stop() { stopped_ = true; }
  bool stopped() const { return stopped_; }

  /// Replaces a stream's finished batch by its next. Returns false if there is nothing more to do.
  bool claim(InputBatch& batch);

  /// All of this shard's events before it have been given out.
  std::uint64_t position() const { return std::max(position_.load(), start_); }
  /// The share of its input that the source has read. It is negative if the input has no end.
  double sourceProgress() const { return sourceProgress_; }

 private:
  std::size_t mostEventsAfter(const InputBatch& finished) const;
  void fill(InputBatch& batch, std::size_t mostEvents);
  void lookAhead();

  Source& source_;
  const ConditionsStore& conditions_;
  Failure& failure_;
  const Setup& setup_;
  EventChoice choice_;
  std::uint64_t start_;

  std::mutex mutex_;
  std::optional<SourceEvent> ahead_;  // read, but not yet given out
  std::exception_ptr errorAhead_;
  bool ended_ = false;
  std::atomic<std::uint64_t> position_ = 0;
  std::uint64_t tickets_ = 0;
  std::vector<std::uint64_t> unfinishedTickets_;  // in rising order
  std::uint64_t end_ = 0;
  Clock::time_point deadline_;
  std::atomic<bool> stopped_ = false;
  std::atomic<double> sourceProgress_ = -1;
};

inline double secondsSince(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

}  // namespace pixreco::detail
