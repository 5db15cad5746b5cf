#pragma once

#include <array>

#include <pixreco/CUDAUtilities/Buffer.h>

#include "../ClusterSums.h"
#include "Clusterizer.h"

namespace pixreco::detail {

/// Uninitialised room that only grows, with a margin at both ends for vector loops to overrun.
template <class T>
class Room {
 public:
  static constexpr std::size_t margin = 128;

  /// Loses the contents if it has to grow.
  T* reserve(std::size_t count) {
    const std::size_t bytes = (count + 2 * margin) * sizeof(T);
    if (bytes > buffer_.size()) buffer_ = Buffer(Memory::Host, bytes + bytes / 4);
    return data();
  }
  T* data() const { return reinterpret_cast<T*>(buffer_.data()) + margin; }

 private:
  Buffer buffer_;
};

/// Adjacent digis of one module.
struct Run {
  std::uint32_t first, count;
};

/// Modules are clustered a chunk at a time: enough of them for long loops, few enough to stay in the cache.
struct Chunk {
  static constexpr std::uint32_t maxModules = 126;  // what the key's tag can tell apart, beside the padding
  static constexpr std::uint32_t usualPixels = 768;

  std::uint32_t firstModule, endModule;
  std::uint32_t pixels;
};

using Quad = std::int32_t __attribute__((vector_size(16)));

/// The sums of a cluster in a form that one instruction updates. The lanes are first row, last row, first column and
/// last column; the firsts are complemented, so that all four are maxima.
struct PackedSums {
  Quad extent, edgeCharges;
};

struct ClusterWorkspace {
  Room<std::uint64_t> flags;

  // For the event, by module.
  Room<std::uint32_t> pixelsInModule, runsEnd;
  Room<std::uint32_t> runStarts;
  Room<Run> runs;

  // For a chunk, by pixel.
  Room<gpuClustering::Key> keys;
  Room<std::uint32_t> digis, parents, partners;
  Room<std::uint32_t> unsortedDigis, unsorted, sorted;
  Room<std::uint64_t> wide;

  // For a chunk, by cluster.
  Room<PackedSums> packed;
  Room<std::uint64_t> totals;  ///< size << 32 | charge
  Room<gpuClustering::ClusterSums<std::int64_t>> large;
  Room<std::int32_t> numbers;
};

}  // namespace pixreco::detail
