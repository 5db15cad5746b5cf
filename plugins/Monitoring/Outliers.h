#pragma once

#include <cstdint>
#include <vector>

#include "JobMasks.h"
#include "Sums.h"

namespace pixreco::monitoring {

struct Outlier {
  std::uint32_t module;
  std::uint64_t digis;
  std::uint64_t usualDigis;  ///< the median of its peers
  std::uint64_t hits;
  std::uint64_t expectedHits;  ///< if it were not dead
};

/// Each list is in the order of the modules.
struct Outliers {
  std::vector<Outlier> dead, hot;
  std::vector<std::uint32_t> masked;
  std::size_t tooQuietToTell = 0;  ///< modules that could be without a digi by chance
};

/// Compares each module with its peers, which are the modules of its layer at about the same |z| in the barrel, or r
/// in a disk. None is called dead or hot if only regions were unpacked.
Outliers findOutliers(const Geometry& geometry, const Sums& sums, const JobMasks& masks);

}  // namespace pixreco::monitoring
