#pragma once

#include <pixreco/DataFormats/Digis.h>

#include "../../../common/Warp.cuh"

namespace pixreco::detail {

/// Counts a digi in its module, and returns its place among the module's pixels. A digi that is no pixel gets
/// invalidClusterId. Every lane of the warp must call this.
__device__ inline std::int32_t countPixel(std::uint32_t* pixelsInModule, std::uint32_t module) {
  const bool isPixel = module != gpuClustering::invalidModuleId;
  const std::int32_t place = warp::takePlace(pixelsInModule, isPixel ? module : warp::noKey);
  return isPixel ? place : gpuClustering::invalidClusterId;
}

}  // namespace pixreco::detail
