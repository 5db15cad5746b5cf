#include "GpuWaiter.h"

#include <chrono>

namespace pixreco::detail {

GpuWaiter::GpuWaiter(tbb::task_arena& workers, cudaStream_t stream, bool pollsFirst)
    : workers_(workers),
      stream_(stream),
      pollsFirst_(pollsFirst),
      thread_([this](const std::stop_token& stop) { serve(stop); }) {}

bool GpuWaiter::markAndPoll() {
  workDone_.record(stream_);
  if (!pollsFirst_) return false;
  constexpr std::chrono::microseconds longestPoll(500);
  const auto deadline = std::chrono::steady_clock::now() + longestPoll;
  while (std::chrono::steady_clock::now() < deadline) {
    if (workDone_.isDone()) return true;
  }
  return false;
}

void GpuWaiter::wakeWhenDone(std::coroutine_handle<> task) {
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
