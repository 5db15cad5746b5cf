#pragma once

#include <cstdint>
#include <vector>

#include "Sums.h"

namespace pixreco::monitoring {

struct Outlier {
  std::uint32_t module;
  std::uint64_t digis;
  std::uint64_t usualDigis;  ///< the median of its peers
};

/// Each list is in the order of the modules.
struct Outliers {
  std::vector<Outlier> dead, hot;
};

/// Compares each module with its peers, which are the modules of its layer at about the same |z| in the barrel, or r
/// in a disk.
Outliers findOutliers(const Geometry& geometry, const Sums& sums);

}  // namespace pixreco::monitoring
