#pragma once

#include <pixreco/framework/OutputFormat.h>

#include "JobIdentity.h"
#include "graph/Totals.h"
#include "histogram/HistogramSet.h"

namespace pixreco::detail {

/// How far a job has got.
struct Ending {
  std::uint64_t position = 0;  ///< All of the shard's events before it are done.
  bool finished = false;       ///< That is the end of the input, or of --max-events.
  bool resumable = false;      ///< The analysers have seen just those events.
};

/// Which of a job's events an output holds.
struct Coverage {
  Shard shard;
  std::uint64_t rollover = 0;
  std::uint64_t first = 0;  ///< a position
  Ending end;
  bool complete = false;
  std::vector<SkippedEvent> skipped;
};

/// Where an output comes from. docs/reports.md describes its JSON.
struct Provenance {
  /// Throws, naming the path, unless the provenance is whole and belongs to the saved state.
  static Provenance read(const OutputMetadata& metadata, const std::filesystem::path& path);

  /// What to store with the output. The histograms are of its own events, and the state of all events up to its end.
  OutputMetadata metadata(const HistogramSet& histograms, std::string_view state) const;

  JobIdentity job;
  Coverage covers = {};
};

/// The histograms that an output holds. Throws, naming the path, if they are damaged.
HistogramSet histogramsOf(const OutputMetadata& metadata, const std::filesystem::path& path);

}  // namespace pixreco::detail
