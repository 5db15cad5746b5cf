#pragma once

#include <cstdint>

#include <pixreco/DataFormats/table/HostDevice.h>

namespace pixreco {

/// The threads that share a small job, such as the fit of one vertex: 32 on the GPU, and one on the host. As in a
/// Team, every thread runs the code around these calls, so that code may read but must not write.
class Warp {
 public:
  static constexpr std::uint32_t lanes = 32;

  /// Calls body(i) for every i below n, in any order.
  template <class Body>
  PIXRECO_HOST_DEVICE void forEach(std::uint32_t n, Body body) const {
#ifdef __CUDA_ARCH__
    __syncwarp();
    for (std::uint32_t i = threadIdx.x % lanes; i < n; i += lanes) body(i);
    __syncwarp();
#else
    for (std::uint32_t i = 0; i < n; ++i) body(i);
#endif
  }

  /// Calls body() on one thread.
  template <class Body>
  PIXRECO_HOST_DEVICE void once(Body body) const {
    forEach(1, [&](std::uint32_t) { body(); });
  }

  /// The sum of value(i) for every i below n, with the same bits on both back ends. Rounding depends on the order of
  /// a sum, so both deal the values out to 32 partial sums, and then add the upper half of those to the lower until
  /// one is left.
  template <class Value>
  PIXRECO_HOST_DEVICE double sum(std::uint32_t n, Value value) const {
#ifdef __CUDA_ARCH__
    double partial = 0;
    forEach(n, [&](std::uint32_t i) { partial += value(i); });
    for (std::uint32_t half = lanes / 2; half > 0; half /= 2) partial += __shfl_xor_sync(allLanes, partial, half);
    return partial;
#else
    double partials[lanes] = {};
    for (std::uint32_t i = 0; i < n; ++i) partials[i % lanes] += value(i);
    for (std::uint32_t half = lanes / 2; half > 0; half /= 2) {
      for (std::uint32_t lane = 0; lane < half; ++lane) partials[lane] += partials[lane + half];
    }
    return partials[0];
#endif
  }

  /// The number of i below n for which holds(i) is true. It is called once for each.
  template <class Holds>
  PIXRECO_HOST_DEVICE std::uint32_t count(std::uint32_t n, Holds holds) const {
    std::uint32_t found = 0;
    forEach(n, [&](std::uint32_t i) { found += holds(i) ? 1 : 0; });
#ifdef __CUDA_ARCH__
    for (std::uint32_t half = lanes / 2; half > 0; half /= 2) found += __shfl_xor_sync(allLanes, found, half);
#endif
    return found;
  }

 private:
  static constexpr std::uint32_t allLanes = 0xFFFF'FFFF;
};

}  // namespace pixreco
