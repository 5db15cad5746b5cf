#pragma once

/// Marks a function that both the CPU and the GPU run.
#ifdef __CUDACC__
#define PIXRECO_HOST_DEVICE __host__ __device__
#else
#define PIXRECO_HOST_DEVICE
#endif

/// The same for small functions in hot loops, which vectorise only if they are inlined.
#define PIXRECO_INLINE PIXRECO_HOST_DEVICE inline __attribute__((always_inline))
