#include "GpuWaiter.h"

namespace pixreco::detail {

GpuWaiter::GpuWaiter(tbb::task_arena& workers, cudaStream_t stream)
    : workers_(workers), stream_(stream), thread_([this](const std::stop_token& stop) { serve(stop); }) {}

void GpuWaiter::wakeWhenDone(std::coroutine_handle<> task) {
  workDone_.record(stream_);
  const std::scoped_lock lock(mutex_);
  task_ = task;
  requested_.notify_one();
}

void GpuWaiter::serve(const std::stop_token& stop) {
  while (true) {
    std::unique_lock lock(mutex_);
    if (!requested_.wait(lock, stop, [&] { return task_ != nullptr; })) return;
    const std::coroutine_handle<> task = std::exchange(task_, nullptr);
    lock.unlock();
    try {
      gpu::selectDevice(device_);
      workDone_.wait();
    } catch (...) {
      error_ = std::current_exception();
    }
    // Waking a worker can take longer than a small batch's kernels, so this thread goes on itself if the arena has
    // a free place. It leaves the arena again before it next sleeps.
    workers_.execute([&] { task.resume(); });
  }
}

}  // namespace pixreco::detail
