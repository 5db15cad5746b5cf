// Takes an event's hits, and gives what the doublet cuts need of them by layer and azimuth. It is a counting sort.
#include <numeric>
#include <stdexcept>

#include "HostSearch.h"

namespace pixreco::detail::tracking {
namespace {

/// The bin of each hit, counted over all layers.
std::span<const std::uint32_t> binsOf(HostWorkspace& work, View<const Hits> hits, const Cuts& cuts) {
  const std::span<std::uint32_t> bins = work.array<std::uint32_t>(hits.rows());
  std::uint32_t previousLayer = 0;
  for (std::uint32_t row = 0; row < hits.rows(); ++row) {
    const std::uint32_t module = hits.detectorIndex(row);
    if (module >= cuts.moduleCount || cuts.roles[module].layer < previousLayer) throw std::runtime_error(misplacedHits);
    previousLayer = cuts.roles[module].layer;
    bins[row] = previousLayer * binsPerLayer + azimuthBin(hits.iphi(row));
  }
  return bins;
}

}  // namespace

HostSortedHits sortHits(HostWorkspace& work, View<const Hits> hits, const Cuts& cuts) {
  const std::uint32_t count = hits.rows();
  const std::span<const std::uint32_t> bins = binsOf(work, hits, cuts);
  const HostSortedHits sorted = {.hits = work.array<SearchHit>(count),
                                 .rows = work.array<std::uint32_t>(count),
                                 .binStart = work.zeros(cuts.layerCount * binsPerLayer + 1)};

  // Each entry first counts its bin, then marks the bin's end, and moves down to its beginning as the bin fills.
  for (const std::uint32_t bin : bins) ++sorted.binStart[bin];
  std::partial_sum(sorted.binStart.begin(), sorted.binStart.end(), sorted.binStart.begin());
  for (std::uint32_t row = 0; row < count; ++row) {
    const std::uint32_t place = sorted.binStart[bins[row]] - 1;
    sorted.binStart[bins[row]] = place;
    sorted.rows[place] = row;
    sorted.hits[place] = searchHit(hits, row, cuts.roles[hits.detectorIndex(row)]);
  }
  return sorted;
}

}  // namespace pixreco::detail::tracking
