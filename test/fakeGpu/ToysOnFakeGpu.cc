// The toy modules, with their GPU halves compiled for the fake GPU.
#undef PIXRECO_WITH_CUDA
#define PIXRECO_WITH_CUDA 1
#define TOYS_HAVE_GPU_CODE

#include "FakeKernels.h"
#include "framework/ToyGpuModules.cu"
#include "framework/ToyModules.cu"
