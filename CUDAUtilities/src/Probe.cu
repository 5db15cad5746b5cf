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

  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, device), "describe the GPU");
  std::string why = std::string(properties.name) + " cannot run this build's kernels: " + cudaGetErrorString(status);
  if (status == cudaErrorNoKernelImageForDevice || status == cudaErrorInvalidDeviceFunction) {
    why += "; build with -DCMAKE_CUDA_ARCHITECTURES=" + std::to_string(properties.major * 10 + properties.minor);
  }
  return why;
}

}  // namespace pixreco::gpu
