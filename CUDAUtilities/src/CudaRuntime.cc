#include <cuda_runtime_api.h>
#include <fmt/format.h>
#include <nvtx3/nvToolsExt.h>

#include <pixreco/CUDAUtilities/Stream.h>

#include "Allocation.h"

namespace pixreco::gpu {

void check(int status, const char* action) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // This clears the error, which the next launch would otherwise report again.
  const auto error = static_cast<cudaError_t>(status);
  throw Error(fmt::format("CUDA failed to {}: {} ({})", action, cudaGetErrorString(error), cudaGetErrorName(error)));
}

std::optional<std::string> whyUnavailable() {
  int driver = 0;
  if (cudaDriverGetVersion(&driver) == cudaSuccess && driver == 0) return "no NVIDIA driver is installed";
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status != cudaSuccess) return cudaGetErrorString(status);
  if (count == 0) return "no GPU is visible";
  return std::nullopt;
}

int deviceCount() {
  int count = 0;
  check(cudaGetDeviceCount(&count), "count the GPUs");
  return count;
}

void selectDevice(int device) { check(cudaSetDevice(device), "select a GPU"); }

int currentDevice() {
  int device = 0;
  check(cudaGetDevice(&device), "find the current GPU");
  return device;
}

std::string deviceName() {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, currentDevice()), "describe the GPU");
  return properties.name;
}

void copyAsync(void* to, const void* from, std::size_t bytes, cudaStream_t stream) {
  if (bytes > 0) check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream), "copy");
}

void copyLinesAsync(void* to, std::size_t toPitch, const void* from, std::size_t fromPitch, std::size_t bytes,
                    std::size_t lines, cudaStream_t stream) {
  constexpr std::size_t maxPitch = 0x7FFF'FFFF;  // cudaDeviceProp::memPitch
  if (lines > 1 && bytes > 0 && toPitch <= maxPitch && fromPitch <= maxPitch) {
    check(cudaMemcpy2DAsync(to, toPitch, from, fromPitch, bytes, lines, cudaMemcpyDefault, stream), "copy");
    return;
  }
  for (std::size_t line = 0; line < lines; ++line) {
    copyAsync(static_cast<char*>(to) + line * toPitch, static_cast<const char*>(from) + line * fromPitch, bytes,
              stream);
  }
}

void fillAsync(void* deviceMemory, unsigned char value, std::size_t bytes, cudaStream_t stream) {
  if (bytes > 0) check(cudaMemsetAsync(deviceMemory, value, bytes, stream), "fill memory");
}

void synchronize(cudaStream_t stream) { check(cudaStreamSynchronize(stream), "finish its work"); }

ProfilerRange::ProfilerRange(const char* name) { nvtxRangePushA(name); }
ProfilerRange::~ProfilerRange() { nvtxRangePop(); }

void* allocate(Memory memory, std::size_t bytes) {
  void* data = nullptr;
  const cudaError_t status =
      memory == Memory::Device ? cudaMalloc(&data, bytes) : cudaHostAlloc(&data, bytes, cudaHostAllocPortable);
  if (status == cudaErrorMemoryAllocation) {
    cudaGetLastError();
    return nullptr;
  }
  check(status, "allocate memory");
  return data;
}

void release(Memory memory, void* data) noexcept {
  if (memory == Memory::Device) {
    cudaFree(data);
  } else {
    cudaFreeHost(data);
  }
}

Stream::Stream() {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "create a stream");
  stream_.reset(stream);
}

void Stream::Destroy::operator()(cudaStream_t stream) const noexcept { cudaStreamDestroy(stream); }

CudaEvent::CudaEvent(Purpose purpose) {
  cudaEvent_t event = nullptr;
  const unsigned flags = cudaEventBlockingSync | (purpose == Purpose::Waiting ? cudaEventDisableTiming : 0);
  check(cudaEventCreateWithFlags(&event, flags), "create an event");
  event_.reset(event);
}

void CudaEvent::Destroy::operator()(cudaEvent_t event) const noexcept { cudaEventDestroy(event); }

void CudaEvent::record(cudaStream_t stream) { check(cudaEventRecord(event_.get(), stream), "record an event"); }

void CudaEvent::wait() const { check(cudaEventSynchronize(event_.get()), "finish its work"); }

bool CudaEvent::isDone() const {
  const cudaError_t status = cudaEventQuery(event_.get());
  if (status == cudaErrorNotReady) {
    cudaGetLastError();  // The next launch must not take this status for its own error.
    return false;
  }
  check(status, "finish its work");
  return true;
}

double CudaEvent::secondsSince(const CudaEvent& earlier) const {
  float milliseconds = 0;
  check(cudaEventElapsedTime(&milliseconds, earlier.event_.get(), event_.get()), "read a timer");
  return milliseconds / 1e3;
}

}  // namespace pixreco::gpu
