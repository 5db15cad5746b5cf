#pragma once

#include <chrono>

#include <pixreco/framework/Source.h>

#include "ConditionsStore.h"
#include "Failure.h"

namespace pixreco::detail {

using Clock = std::chrono::steady_clock;

/// The events that a stream takes from the source at once.
struct Claim {
  std::vector<Record> records;
  const Conditions* conditions = nullptr;
  std::uint64_t position = 0;  ///< the events claimed before
  std::uint64_t ticket = 0;    ///< the claims made before
};

/// Cuts the source's events into batches, for one stream at a time.
class Feed {
 public:
  Feed(Source& source, const ConditionsStore& conditions, Failure& failure, std::uint32_t batchEvents,
       std::size_t batchBytes)
      : source_(source),
        conditions_(conditions),
        failure_(failure),
        batchEvents_(batchEvents),
        batchBytes_(batchBytes) {}

  /// Allows this many more events, for this many seconds.
  void open(std::optional<std::uint64_t> events, std::optional<double> seconds);
  /// Gives out no more, ever.
  void stop() { stopped_ = true; }

  /// Returns false if there is nothing more to do.
  bool claim(Claim& claim);

  /// How far it is towards whichever end comes first, if there is one.
  std::optional<double> progress() const;

 private:
  void fill(Claim& claim);

  Source& source_;
  const ConditionsStore& conditions_;
  Failure& failure_;
  std::uint32_t batchEvents_;
  std::size_t batchBytes_;

  std::mutex mutex_;
  std::optional<Record> ahead_;  // read, but too much for the last batch
  std::atomic<std::uint64_t> position_ = 0;
  std::uint64_t tickets_ = 0;
  std::atomic<bool> stopped_ = false;
  std::atomic<double> sourceProgress_ = -1;

  std::uint64_t openedAt_ = 0;
  Clock::time_point opened_;
  std::optional<std::uint64_t> events_;
  std::optional<double> seconds_;
};

inline double secondsSince(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

}  // namespace pixreco::detail
