#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>
#include <utility>

#include <pixreco/CUDAUtilities/Stream.h>

#include "Task.h"

namespace pixreco::detail {

/// Awaiting this suspends a stream until its GPU work has ended, and throws if that failed.
///
/// A thread outside TBB sleeps on a CUDA event meanwhile. A cudaLaunchHostFunc callback would do without the thread,
/// but is never called after a fault, so the job would hang.
class GpuWaiter {
 public:
  /// The stream must belong to the current GPU. If `pollsFirst`, a short wait keeps its thread and spins. That saves
  /// the time to wake up, which matters only where no other work hides it.
  GpuWaiter(tbb::task_arena& workers, cudaStream_t stream, bool pollsFirst);

  auto operator co_await() {
    struct Awaiter {
      bool await_ready() const { return waiter.markAndPoll(); }
      void await_suspend(std::coroutine_handle<> task) const { waiter.wakeWhenDone(task); }
      void await_resume() const {
        if (waiter.error_) std::rethrow_exception(std::exchange(waiter.error_, nullptr));
        gpu::selectDevice(waiter.device_);  // The stream may be on another thread now.
      }
      GpuWaiter& waiter;
    };
    return Awaiter{*this};
  }

 private:
  /// Marks the end of the work that is enqueued so far. Returns true if polling has seen the GPU get there.
  bool markAndPoll();
  void wakeWhenDone(std::coroutine_handle<> task);
  void serve(const std::stop_token& stop);

  tbb::task_arena& workers_;
  cudaStream_t stream_;
  bool pollsFirst_;
  int device_ = gpu::currentDevice();
  gpu::CudaEvent workDone_{gpu::CudaEvent::Purpose::Waiting};
  std::mutex mutex_;
  std::condition_variable_any requested_;
  std::coroutine_handle<> task_;
  std::exception_ptr error_;
  std::jthread thread_;
};

}  // namespace pixreco::detail
