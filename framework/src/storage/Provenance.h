#pragma once

#include <pixreco/framework/OutputFormat.h>

#include "graph/Totals.h"

namespace pixreco::detail {

/// How far a job has got.
struct Ending {
  std::uint64_t position = 0;  ///< all of the shard's events before it are done
  bool finished = false;       ///< that is the end of the input, or of --max-events
  bool resumable = false;      ///< the analysers have seen just those events
};

/// Where an output comes from, and which events it covers. docs/formats.md describes its JSON.
struct Provenance {
  struct Files {
    std::vector<std::filesystem::path> inputs, conditions, incomplete;
  };

  Provenance(const Configuration& configuration, const Files& files, const std::vector<StoredTable>& tables);

  /// Throws, naming the path, unless it is whole and belongs to the saved state.
  Provenance(const OutputMetadata& metadata, const std::filesystem::path& path);

  OutputMetadata metadata(std::string state) const;

  /// The first thing that makes the other a different job, leaving aside how, where and how far it was run.
  std::optional<std::string> difference(const Provenance& other) const;

  /// Makes it that of all shards and parts together.
  void coverAll();

  Shard shard;
  std::uint64_t rollover = 0;
  std::uint64_t first = 0;  ///< a position
  Ending end;
  bool complete = false;
  std::vector<SkippedEvent> skipped;

 private:
  std::string job_;  // JSON, which is kept out of this header
};

}  // namespace pixreco::detail
