#pragma once

#include <vector>

#include <pixreco/DataFormats/table/HostTable.h>

#include "ClusteredDigis.h"

namespace pixreco::detSets {

/// Sorts an event's digis and clusters by detector on the host. It keeps its working memory from one event to the next.
///
/// Only the modules are compared with each other. Every other row is placed by counting: the sizes tell where each
/// module and each cluster begins, and a cursor moves on from there as the rows arrive in their old order.
class HostSorter {
 public:
  /// Throws std::invalid_argument if the input tables do not belong together.
  void run(ClusteredDigis input, const Outputs<TableBuilder>& tables);

 private:
  /// Adjacent digis that all belong to clusters of one module. A detector sends a module in very few such runs.
  struct Run {
    std::uint32_t first;
    std::uint32_t count;
    std::uint32_t module;
  };

  struct ModuleCursor {
    std::uint32_t rawId;
    std::uint32_t digis;
    std::uint32_t nextDigi;
    std::uint32_t nextCluster;
  };

  void findRuns(ClusteredDigis input);
  void addRun(Run run, std::uint32_t rawId);
  std::uint32_t orderModules(View<const ModuleClusters> modules);
  void orderClusters(View<const Clusters> clusters);
  void writeDigis(ClusteredDigis input, View<DetDigis> output);
  void orderPixels(ClusteredDigis input, std::uint32_t pixels);
  void writeClusters(ClusteredDigis input, View<DetClusters> output) const;
  void writePixels(ClusteredDigis input, View<DetClusters> clusters, View<ClusterPixels> pixels);

  std::vector<char> endsRun_;  // A flag for each digi.
  std::vector<Run> runs_;
  std::vector<ModuleCursor> modules_;
  std::vector<std::uint32_t> moduleOrder_;   // The modules that have digis, by detector id.
  std::vector<std::uint32_t> nextOfRow_;     // A cursor for each value of minRow.
  std::vector<std::uint32_t> hitsByRow_;     // The event's hits, by minRow.
  std::vector<std::uint32_t> clusterOrder_;  // The hit of each output cluster.
  std::vector<std::uint32_t> nextPixel_;     // A cursor for each hit.
  std::vector<std::uint32_t> pixelOrder_;    // The input digi of each output pixel.
  std::vector<Moments> runningSums_;
};

}  // namespace pixreco::detSets
