// The loops of HostSorter, which are compiled for each instruction set.
#pragma once

#include <span>
#include <vector>

#include "ClusteredDigis.h"
#include "HostCentres.h"

namespace pixreco::detSets {

constexpr std::uint32_t noRun = 0xFFFF'FFFF;

/// Adjacent digis that all belong to clusters of one module. A detector sends a module in very few such runs.
struct DigiRun {
  std::uint32_t first;
  std::uint32_t count;
  std::uint32_t next = noRun;  ///< The module's next run.
};

/// A module's rows in the input, and where they go among those of its group.
struct ModuleTarget {
  std::uint32_t index;
  std::uint32_t rawId;
  std::uint32_t digis;
  std::uint32_t clusters;
  std::uint32_t firstRun;
  std::uint32_t firstHit;
  std::uint32_t firstDigi;  ///< Its pixels begin at the same row.
  std::uint32_t firstCluster;
};

/// Modules that follow each other in the outputs, and their rows there.
struct ModuleGroup {
  std::vector<ModuleTarget> modules;
  std::uint32_t firstDigi = 0;
  std::uint32_t digis = 0;
  std::uint32_t firstCluster = 0;
  std::uint32_t clusters = 0;
};

/// A cluster while its pixels are being written.
struct ClusterCursor {
  std::uint32_t nextPixel;
  std::uint32_t endPixel;
};

/// It fills a machine word, so that one instruction moves it.
struct alignas(8) PixelRecord {
  std::uint16_t row;
  std::uint16_t column;
  std::uint16_t charge;
  std::uint16_t padding;
};

struct GroupWorkspace {
  void makeRoomFor(const ModuleGroup& group);

  // For each cluster of the group, by its module and then by its number there.
  std::vector<std::uint32_t> rankOfCluster;  ///< Its place among the group's rows of the output.
  std::vector<std::uint32_t> hitOfCluster;
  std::vector<std::uint32_t> numberOfCluster;
  std::vector<ClusterCursor> cursorOfCluster;

  // For each digi of the group, in the order of the output.
  std::vector<std::uint32_t> clusterOfDigi;  ///< An index into the arrays above.
  std::vector<PixelRecord> pixelOfDigi;

  // For each row of the outputs.
  std::vector<std::uint32_t> clusterOfRank;
  std::vector<PixelRecord> dealtPixels;

  CentreWorkspace centres;
};

/// Names the row at which the tables were found not to match.
[[noreturn]] void failAt(const char* table, std::uint32_t row);

/// Sets a flag for each digi that is the last of a run, or the last between two runs.
void markEndsOfRuns(View<const Digis> digis, std::span<char> endsRun);

/// Writes the group's rows of all three outputs. It overwrites up to 15 rows after them, so the groups must come in
/// order.
void writeGroup(GroupWorkspace& work, const ClusteredDigis& input, const ModuleGroup& group,
                std::span<const DigiRun> runs, const Outputs<View>& output);

}  // namespace pixreco::detSets
