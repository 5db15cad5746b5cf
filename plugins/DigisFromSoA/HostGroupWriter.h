// The loops of HostSorter, which are compiled for each instruction set.
#pragma once

#include <span>
#include <vector>

#include "ClusteredDigis.h"

namespace pixreco::detSets {

constexpr std::uint32_t noRun = 0xFFFF'FFFF;

/// Adjacent digis that all belong to clusters of one module. A detector sends a module in very few such runs.
struct DigiRun {
  std::uint32_t first;
  std::uint32_t count;
  std::uint32_t next = noRun;  ///< The module's next run.
};

/// A module, and where its rows go in the outputs.
struct ModuleTarget {
  std::uint32_t module;
  std::uint32_t rawId;
  std::uint32_t digis;
  std::uint32_t firstRun;
  std::uint32_t firstDigi;  ///< Its pixels begin at the same row.
  std::uint32_t firstCluster;
};

/// A cluster while its pixels are being written.
struct ClusterCursor {
  Moments moments;
  std::uint32_t nextPixel;
  std::uint32_t endPixel;
};

/// Each array has an entry for each cluster of a module, by its number.
struct ModuleWorkspace {
  std::vector<std::uint32_t> rank;          ///< The cluster's place among those of the module in the output.
  std::vector<std::uint32_t> pixelsBefore;  ///< The pixels of the module's clusters that come before it there.
  std::vector<ClusterCursor> cursors;
};

/// Names the row at which the tables were found not to match.
[[noreturn]] void failAt(const char* table, std::uint32_t row);

/// Sets a flag for each digi that is the last of a run, or the last between two runs.
void markEndsOfRuns(View<const Digis> digis, std::span<char> endsRun);

/// Writes one module's rows of all three outputs.
void writeModule(ModuleWorkspace& work, const ClusteredDigis& input, std::span<const DigiRun> runs,
                 const ModuleTarget& place, const Outputs<View>& output);

}  // namespace pixreco::detSets
