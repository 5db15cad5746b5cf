// What the toy modules share. Their GPU halves are compiled by nvcc, and once more for the fake GPU.
#pragma once

#include <pixreco/framework/Module.h>
#ifdef __CUDACC__
#include <pixreco/framework/Kernels.cuh>
#define TOYS_HAVE_GPU_CODE
#endif

namespace pixreco {

PIXRECO_TABLE(Numbers,
              (std::uint8_t, small, "", ""),
              (std::uint64_t, value, "", ""),
              (std::uint16_t, copy, "", ""));

}  // namespace pixreco
