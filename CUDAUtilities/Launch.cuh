#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstdint>
#include <utility>

#include <pixreco/CUDAUtilities/Runtime.h>

namespace pixreco::gpu {

/// Enqueues a kernel and checks that it was accepted. An empty grid is no error.
template <class... Parameters, class... Arguments>
void launch(void (*kernel)(Parameters...), dim3 blocks, dim3 threads, cudaStream_t stream, Arguments&&... arguments) {
  if (blocks.x == 0 || blocks.y == 0 || blocks.z == 0) return;
  kernel<<<blocks, threads, 0, stream>>>(std::forward<Arguments>(arguments)...);
  check(cudaGetLastError(), "launch a kernel");
}

/// The blocks that give each of `items` a thread; at least one.
constexpr std::uint32_t blocksFor(std::uint64_t items, std::uint32_t threadsPerBlock) {
  return static_cast<std::uint32_t>(std::max<std::uint64_t>((items + threadsPerBlock - 1) / threadsPerBlock, 1));
}

}  // namespace pixreco::gpu
