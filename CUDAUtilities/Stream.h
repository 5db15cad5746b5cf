#pragma once

#include <memory>

#include <pixreco/CUDAUtilities/Runtime.h>

struct CUevent_st;

namespace pixreco::gpu {

/// Owns a cudaStream_t that does not wait for the default stream.
class Stream {
 public:
  Stream();
  operator cudaStream_t() const { return stream_.get(); }

 private:
  struct Destroy {
    void operator()(cudaStream_t stream) const noexcept;
  };
  std::unique_ptr<CUstream_st, Destroy> stream_;
};

/// Owns a cudaEvent_t. ("Event" means a collision everywhere else.)
class CudaEvent {
 public:
  enum class Purpose { Waiting, Timing };

  explicit CudaEvent(Purpose purpose);
  void record(cudaStream_t stream);
  /// Sleeps until the work that was enqueued before record() has ended.
  void wait() const;
  /// Whether that work has ended. It does not wait.
  bool isDone() const;
  double secondsSince(const CudaEvent& earlier) const;

 private:
  struct Destroy {
    void operator()(CUevent_st* event) const noexcept;
  };
  std::unique_ptr<CUevent_st, Destroy> event_;
};

/// An older name.
using Marker = CudaEvent;

}  // namespace pixreco::gpu
