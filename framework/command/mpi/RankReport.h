#pragma once

#include "job/Job.h"

namespace pixreco::command {

/// What the first rank needs of another at the end, beside its events.
struct RankReport {
  static RankReport of(detail::Job& job, const detail::Outcome& outcome);

  /// Adds it to the first rank's job and outcome.
  void addTo(detail::Job& job, detail::Outcome& sum, int rank) const;

  void serialize(Archive& archive) {
    archive(outcome.events, outcome.warmupEvents, outcome.reruns, outcome.seconds, outcome.cpuSeconds);
    archive(outcome.peakHostBytes, outcome.peakDeviceBytes, outcome.steps, outcome.latencies);
    archive(outcome.sourceSeconds, outcome.writerWaitSeconds, outcome.outputs);
    archive(ending, failedAt, error, sums);
  }

  detail::Outcome outcome;
  detail::Ending ending;
  std::uint64_t failedAt = 0;
  std::string error;
  std::string sums;  ///< as Job::savedSums gives them
};

}  // namespace pixreco::command
