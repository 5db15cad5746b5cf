#pragma once

/// Marks a function that both the CPU and the GPU run.
#ifdef __CUDACC__
#define PIXRECO_HOST_DEVICE __host__ __device__
#else
#define PIXRECO_HOST_DEVICE
#endif

/// The same for small functions in hot loops, which vectorise only if they are inlined.
#define PIXRECO_INLINE PIXRECO_HOST_DEVICE inline __attribute__((always_inline))

/// Lets the compiler vectorise the next loop, though it cannot see that a table's columns do not overlap.
#ifdef __clang__
#define PIXRECO_INDEPENDENT_ITERATIONS _Pragma("clang loop vectorize(assume_safety)")
#else
#define PIXRECO_INDEPENDENT_ITERATIONS _Pragma("GCC ivdep")
#endif
