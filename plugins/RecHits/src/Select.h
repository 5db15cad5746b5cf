#pragma once

#include <bit>
#include <cstdint>

#include <pixreco/DataFormats/table/HostDevice.h>

namespace pixreco::gpuPixelRecHits {

/// `condition ? yes : no` for 32-bit values. GCC merges related conditionals into branches, and then cannot vectorise
/// the loop around them; it leaves masks alone.
template <class T>
PIXRECO_INLINE T select(bool condition, T yes, T no) {
#ifdef __CUDA_ARCH__
  return condition ? yes : no;
#else
  const std::uint32_t mask = -std::uint32_t{condition};
  return std::bit_cast<T>((std::bit_cast<std::uint32_t>(yes) & mask) | (std::bit_cast<std::uint32_t>(no) & ~mask));
#endif
}

}  // namespace pixreco::gpuPixelRecHits
