// Checked calls into the CUDA runtime. They are declared in every build, so callers need no #ifdef; without CUDA
// there is no GPU and the calls that need one throw.
#pragma once

#include <cstddef>
#include <optional>
#include <stdexcept>
#include <string>

using cudaStream_t = struct CUstream_st*;

namespace pixreco::gpu {

/// A CUDA call failed. Running out of memory is a std::bad_alloc instead.
struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A flag in device memory, by which a kernel tells the host that its input is wrong.
struct ErrorFlag {
#ifdef __CUDACC__
  __host__ __device__
#endif
      void
      raise() const {
    if (flag != nullptr) *flag = 1;
  }

  unsigned* flag = nullptr;
};

/// An older name.
using Alarm = ErrorFlag;

/// Throws unless `status`, a cudaError_t, is success.
void check(int status, const char* action);

/// Why no GPU can be used, or nothing if one can.
std::optional<std::string> whyUnavailable();

/// Why this GPU cannot run the build's kernels, or nothing if it can. It becomes the current GPU.
std::optional<std::string> whyUnsupported(int device);

int deviceCount();

// Each thread has a current GPU, on which it allocates and launches.
int currentDevice();
void selectDevice(int device);
std::string deviceName();

/// Copies in either direction. Host memory should be pinned, or the call waits.
void copyAsync(void* to, const void* from, std::size_t bytes, cudaStream_t stream);

/// Copies `lines` blocks of `bytes` each. A pitch is the distance from the start of one block to that of the next.
void copyLinesAsync(void* to, std::size_t toPitch, const void* from, std::size_t fromPitch, std::size_t bytes,
                    std::size_t lines, cudaStream_t stream);

void fillAsync(void* deviceMemory, unsigned char value, std::size_t bytes, cudaStream_t stream);

void synchronize(cudaStream_t stream);

/// Names the calling thread's work, while it lives, for profilers that read NVTX.
class ProfilerRange {
 public:
  explicit ProfilerRange(const char* name);
  ~ProfilerRange();  // NOLINT(performance-trivially-destructible): only without CUDA
  ProfilerRange(const ProfilerRange&) = delete;
  ProfilerRange& operator=(const ProfilerRange&) = delete;
};

}  // namespace pixreco::gpu
