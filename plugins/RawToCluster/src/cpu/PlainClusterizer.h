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
  EventCounts run(const ClusterSettings& settings, const View<Digis>& digis, TableBuilder<Clusters> clusters);

  /// The same for several events, with the digi at which each begins and the last one ends. Each step goes through all
  /// their pixels in one loop, since the ends of many short loops would take longer than the work.
  std::span<const EventCounts> run(const ClusterSettings& settings, const View<Digis>& digis,
                                   std::span<const std::uint32_t> firstDigis, TableBuilder<Clusters> clusters);

 private:
  /// The pixels of one module in one event. Only those of the same group can touch.
  struct Group {
    std::uint32_t event;
    std::uint32_t module;

    bool operator==(const Group&) const = default;
  };

  struct Pixel {
    /// Within an event, pixels are sorted by module, column and row.
    std::int64_t order() const { return (std::int64_t{group.module} << 32) + key; }

    Group group;
    gpuClustering::Key key;
    std::uint32_t digi;  ///< Its row in the digi table.
  };

  struct Candidate {
    Group group;
    gpuClustering::ClusterSums<std::int64_t> sums = {};
    bool hasSeed = false;
    std::int32_t number = gpuClustering::invalidClusterId;
  };

  void listPixels(const View<Digis>& digis, std::span<const std::uint32_t> firstDigis);
  void sortEvents(std::uint32_t modules);
  void sortEvent(std::span<Pixel> pixels, std::uint32_t modules);
  void countModules();
  void removeCopies(const View<Digis>& digis);
  void removeWeakPixels(const ClusterRules& rules, const View<Digis>& digis);
  void dropRemovedPixels(const View<Digis>& digis);
  void joinNeighbours(int rowDistance, int columnDistance);
  void joinOverBridges(const ClusterSettings& settings);
  void sumClusters(const ClusterRules& rules, const View<Digis>& digis);
  void cutAndStore(const ClusterSettings& settings, TableBuilder<Clusters> clusters);
  void markDigis(const View<Digis>& digis) const;

  std::vector<EventCounts> counts_;  // For each event.

  std::vector<std::uint32_t> eventsEnded_;  // For each digi, how many events end just before it.

  // For sorting a large event.
  std::vector<Pixel> grouped_;
  std::vector<std::uint32_t> nextOfModule_;

  // For each pixel that takes part, in sorted order.
  std::vector<Pixel> pixels_;
  std::vector<gpuClustering::Key> keys_;
  std::vector<std::uint32_t> parents_;  // Its parent in its cluster's tree, and later its place in candidates_.

  std::vector<Candidate> candidates_;  // The clusters before the cuts.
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
