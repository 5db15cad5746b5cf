#pragma once

#include "Histograms.h"

namespace pixreco::monitoring {

struct Outlier {
  std::uint32_t module;
  bool hot;  ///< or dead
  std::uint64_t digis, usualDigis;
};

/// Compares each module with its peers: those of its layer at about the same r and |z|. By module.
std::vector<Outlier> findOutliers(const Layout& layout, const Histograms& sums);

}  // namespace pixreco::monitoring
