// A step between sorting and joining, only for a job with ClusterRules: it sets faint pixels and duplicates aside.
//
// It takes the sorted pixels. It moves those that are removed to the end of their module, and gives them removedKey, so
// that the keys still ascend and nothing is near them. A thread takes a pixel.
//
//     keys:      7  8 (9) 20 | (3) 4        a key in brackets has too little charge
//     moved:     7  8 20   x |  4  x
#pragma once

#include <pixreco/CUDAUtilities/detail/Scan.cuh>

#include "Tile.cuh"

namespace pixreco::gpuClustering {

class TileThreshold {
 public:
  __device__ explicit TileThreshold(const Tile& tile)
      : tile_(tile),
        keptUpTo_(tile.spare[0]),
        movedKeys_(reinterpret_cast<Key*>(tile.spare[1])),
        movedDigis_(tile.spare[2]),
        movedCharges_(tile.spare[3]) {}

  __device__ __forceinline__ void run() const {
    countKept();
    movePixels();
    copyBack();
  }

 private:
  /// Duplicates are removed here too, because a faint copy still removes the other copies of its pixel.
  __device__ bool isKept(std::uint32_t i) const {
    const std::uint32_t module = tile_.moduleOf(i);
    const bool isBright = tile_.charges[i] >= tile_.settings.rules.thresholdsOf(module).pixel;
    return isBright && tile_.pixelsOf(module).pixelStatus(i);
  }

  __device__ __forceinline__ void countKept() const {
    tile_.forEachPixel([&](std::uint32_t i) { keptUpTo_[i] = isKept(i) ? 1 : 0; });
    __syncthreads();
    gpu::detail::blockScan<tileThreads>(
        tile_.size, [&](std::uint32_t i) { return keptUpTo_[i]; },
        [&](std::uint32_t i, std::uint32_t before) { keptUpTo_[i] += before; });
  }

  __device__ std::uint32_t keptBefore(std::uint32_t i) const { return i > 0 ? keptUpTo_[i - 1] : 0; }

  /// The kept pixels fill their module from its beginning, and the removed ones fill it from its end.
  __device__ __forceinline__ void movePixels() const {
    tile_.forEachPixel([&](std::uint32_t i) {
      const SortedPixels module = tile_.pixelsOf(tile_.moduleOf(i));
      const std::uint32_t keptEarlier = keptBefore(i) - keptBefore(module.begin);
      const std::uint32_t removedEarlier = i - module.begin - keptEarlier;
      const bool kept = keptUpTo_[i] > keptBefore(i);
      const std::uint32_t place = kept ? module.begin + keptEarlier : module.end - 1 - removedEarlier;
      movedKeys_[place] = kept ? tile_.keys[i] : removedKey;
      movedDigis_[place] = tile_.digis[i];
      movedCharges_[place] = tile_.charges[i];
    });
    __syncthreads();
  }

  __device__ __forceinline__ void copyBack() const {
    tile_.forEachPixel([&](std::uint32_t i) {
      tile_.keys[i] = movedKeys_[i];
      tile_.digis[i] = movedDigis_[i];
      tile_.charges[i] = movedCharges_[i];
    });
    __syncthreads();
  }

  const Tile& tile_;
  std::uint32_t* keptUpTo_;  // For each pixel: how many pixels of the tile are kept, up to and including it.
  Key* movedKeys_;
  std::uint32_t* movedDigis_;
  std::uint32_t* movedCharges_;
};

}  // namespace pixreco::gpuClustering
