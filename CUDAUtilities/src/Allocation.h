#pragma once

#include <pixreco/CUDAUtilities/Buffer.h>

namespace pixreco::gpu {

/// Pinned or device memory; null if there is not enough.
void* allocate(Memory memory, std::size_t bytes);
void release(Memory memory, void* data) noexcept;

}  // namespace pixreco::gpu
