// compute-sanitizer loses track of kernels and copies while other threads enqueue work or allocate memory. Its
// initcheck then reports memory that has been written, and its racecheck can hang. scripts/check-gpu therefore preloads
// this library, which lets one thread at a time make these calls of the CUDA runtime, and waits for the work of each.
#include <cuda_runtime_api.h>
#include <dlfcn.h>

#include <mutex>

namespace {

std::mutex turn;

/// Calls the runtime's own function of this name.
template <class... Arguments>
cudaError_t call(const char* name, Arguments... arguments) {
  const auto function = reinterpret_cast<cudaError_t (*)(Arguments...)>(dlsym(RTLD_NEXT, name));
  return function(arguments...);
}

template <class... Arguments>
cudaError_t callAlone(const char* name, Arguments... arguments) {
  const std::scoped_lock lock(turn);
  return call(name, arguments...);
}

/// The same for a call that enqueues work. An error in that work stays, so the program meets it at its own next wait.
template <class... Arguments>
cudaError_t runAlone(const char* name, Arguments... arguments) {
  const std::scoped_lock lock(turn);
  const cudaError_t result = call(name, arguments...);
  cudaDeviceSynchronize();
  return result;
}

}  // namespace

extern "C" {

cudaError_t cudaMalloc(void** data, size_t bytes) { return callAlone(__func__, data, bytes); }
cudaError_t cudaFree(void* data) { return callAlone(__func__, data); }
cudaError_t cudaHostAlloc(void** data, size_t bytes, unsigned flags) { return callAlone(__func__, data, bytes, flags); }
cudaError_t cudaFreeHost(void* data) { return callAlone(__func__, data); }

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return callAlone(__func__, stream, flags);
}
cudaError_t cudaStreamDestroy(cudaStream_t stream) { return callAlone(__func__, stream); }

cudaError_t cudaMemsetAsync(void* data, int value, size_t bytes, cudaStream_t stream) {
  return runAlone(__func__, data, value, bytes, stream);
}
cudaError_t cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind, cudaStream_t stream) {
  return runAlone(__func__, to, from, bytes, kind, stream);
}
cudaError_t cudaMemcpy2DAsync(void* to, size_t toPitch, const void* from, size_t fromPitch, size_t bytes, size_t lines,
                              cudaMemcpyKind kind, cudaStream_t stream) {
  return runAlone(__func__, to, toPitch, from, fromPitch, bytes, lines, kind, stream);
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* configuration, const void* kernel, void** arguments) {
  return runAlone(__func__, configuration, kernel, arguments);
}

// nvcc 12 turns <<<...>>> into the first of these three, and nvcc 13 into the other two.
cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments, size_t sharedBytes,
                             cudaStream_t stream) {
  return runAlone(__func__, kernel, grid, block, arguments, sharedBytes, stream);
}
// NOLINTBEGIN(bugprone-reserved-identifier): these names are CUDA's.
cudaError_t __cudaGetKernel(cudaKernel_t* kernel, const void* function) {
  return callAlone(__func__, kernel, function);
}
cudaError_t __cudaLaunchKernel(cudaKernel_t kernel, dim3 grid, dim3 block, void** arguments, size_t sharedBytes,
                               cudaStream_t stream) {
  return runAlone(__func__, kernel, grid, block, arguments, sharedBytes, stream);
}
// NOLINTEND(bugprone-reserved-identifier)

}  // extern "C"
