#include <cuda_runtime.h>

#include <string>

#include <pixreco/CUDAUtilities/Runtime.h>

namespace pixreco::gpu {
namespace {

/// It is compiled for the same architectures as all other kernels, so a GPU that can load it can load them.
__global__ void probe() {}

}  // namespace

std::optional<std::string> whyUnsupported(int device) {
  cudaFuncAttributes attributes{};
  cudaError_t status = cudaSetDevice(device);
  if (status == cudaSuccess) status = cudaFuncGetAttributes(&attributes, probe);
  if (status == cudaSuccess) return std::nullopt;
  cudaGetLastError();  // This clears the error.

  // Any other error is not the build's fault, and is reported when the job meets it again.
  const bool lacksCode = status == cudaErrorNoKernelImageForDevice || status == cudaErrorInvalidDeviceFunction ||
                         status == cudaErrorUnsupportedPtxVersion || status == cudaErrorJitCompilerNotFound;
  if (!lacksCode) return std::nullopt;

  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, device), "describe the GPU");
  const int architecture = properties.major * 10 + properties.minor;
  return std::string("this build has no code for the ") + properties.name +
         "; build with -DCMAKE_CUDA_ARCHITECTURES=" + std::to_string(architecture);
}

}  // namespace pixreco::gpu
