#pragma once

#include <span>
#include <vector>

#include "../ClusterSums.h"
#include "Clusterizer.h"

namespace pixreco::detail {

/// Clusters calibrated digis on the host, one pixel at a time. Unlike HostClusterizer, it follows the ClusterRules. It
/// is the slower of the two for a large event. But it spends nothing on modules without pixels, which makes it the
/// faster for a small one.
class PlainClusterizer {
 public:
  /// Gives each digi its cluster, or removes it. Each digi must lie within its module, or have invalidModuleId.
  /// The clusters are appended to the table, which may hold those of earlier events.
  EventCounts run(const ClusterSettings& settings, const View<Digis>& digis, TableBuilder<Clusters> clusters);

 private:
  struct Pixel {
    std::uint32_t module;
    gpuClustering::Key key;
    std::uint32_t digi;  ///< Its row in the digi table.
  };

  struct Candidate {
    gpuClustering::ClusterSums<std::int64_t> sums = {};
    bool hasSeed = false;
    std::int32_t number = gpuClustering::invalidClusterId;
  };

  void sortPixels(const View<Digis>& digis, std::uint32_t modules);
  void selectPixels(std::span<const Pixel> ofModule, bool removeDuplicates, int threshold, const View<Digis>& digis);
  void joinNeighbours(int rowDistance, int columnDistance);
  void joinOverBridges(ModuleShape shape);
  void sumClusters(int seedThreshold, const View<Digis>& digis);
  std::uint32_t cutAndStore(std::uint32_t module, std::int64_t leastCharge, TableBuilder<Clusters> clusters);
  void markDigis(const View<Digis>& digis) const;

  // For the whole event.
  std::vector<Pixel> pixels_;
  std::vector<Pixel> grouped_;
  std::vector<std::uint32_t> nextOfModule_;

  // For each pixel of one module that takes part, in sorted order.
  std::vector<gpuClustering::Key> keys_;
  std::vector<std::uint32_t> digis_;
  std::vector<std::uint32_t> parents_;  // Its parent in its cluster's tree, and later its place in candidates_.

  std::vector<Candidate> candidates_;  // The module's clusters before the cuts.
};

/// Whether the PlainClusterizer is the faster for an event. The other has fixed work for the event and for each module.
constexpr bool isSmallEvent(std::uint32_t digis, std::uint32_t modules) {
  constexpr std::uint32_t digisInAnyDetector = 8;
  constexpr std::uint32_t modulesThatCostAsOneDigi = 8;
  return digis < digisInAnyDetector + modules / modulesThatCostAsOneDigi;
}

/// Fills a row for each of the detector's modules, from the clusters.
void listModules(View<const Clusters> clusters, View<ModuleClusters> modules);

}  // namespace pixreco::detail
