// Takes the doublets, and gives those that can continue another side by side for each inner hit. It is a counting sort.
#include <numeric>

#include "HostSearch.h"

namespace pixreco::detail::tracking {

Continuations groupByInnerHit(HostWorkspace& work, const HostSortedHits& sorted, const HostDoublets& doublets,
                              const Cuts& cuts) {
  // No doublet ends in layer 0, so those that begin there continue none.
  const std::uint32_t first = doublets.firstOfPair[cuts.layers[0].endPair];
  const std::uint32_t end = doublets.firstOfPair.back();
  const std::uint32_t count = end - first;
  const std::span<std::uint32_t> groups = work.zeros(sorted.hits.size() + 1);
  const Continuations next = {.firstAtHit = groups.data(),
                              .doublet = work.array<std::uint32_t>(count).data(),
                              .outerZ = paddedArray<float>(work, count),
                              .outerR = paddedArray<float>(work, count)};

  // Each entry first counts its group, then marks the group's end, and moves down to its beginning as the group fills.
  for (std::uint32_t doublet = first; doublet < end; ++doublet) ++groups[doublets.inner[doublet]];
  std::partial_sum(groups.begin(), groups.end(), groups.begin());
  for (std::uint32_t doublet = first; doublet < end; ++doublet) {
    const std::uint32_t place = groups[doublets.inner[doublet]] - 1;
    const SearchHit& outer = sorted.hits[doublets.outer[doublet]];
    groups[doublets.inner[doublet]] = place;
    next.doublet[place] = doublet;
    next.outerZ[place] = outer.z;
    next.outerR[place] = outer.r;
  }
  return next;
}

}  // namespace pixreco::detail::tracking
