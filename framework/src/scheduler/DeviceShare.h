#pragma once

#include <deque>
#include <functional>
#include <mutex>

#include <pixreco/CUDAUtilities/Buffer.h>

#include "Task.h"

namespace pixreco::detail {

/// A GPU, as its streams share it. A stream needs its device memory only between enter() and leave(), so one that
/// enters alone can have the others give all of theirs back.
class DeviceShare {
 public:
  DeviceShare(int device, std::size_t budgetBytes, tbb::task_arena& workers)
      : number(device), budget{budgetBytes}, workers_(workers) {}

  void addStream(std::function<void()> releaseMemory) { releasers_.push_back(std::move(releaseMemory)); }

  /// To be awaited. Streams are let in in the order in which they came.
  auto enter(bool alone) {
    struct Awaiter : std::suspend_always {
      bool await_suspend(std::coroutine_handle<> task) const { return share.queue({task, alone}); }
      DeviceShare& share;
      bool alone;
    };
    return Awaiter{{}, *this, alone};
  }

  /// For the stream that has entered alone.
  void releaseAllMemory() const {
    for (const auto& release : releasers_) release();
  }

  void leave() {
    const std::scoped_lock lock(mutex_);
    --inside_;
    for (; !waiting_.empty() && admit(waiting_.front().alone); waiting_.pop_front())
      resumeIn(workers_, waiting_.front().task);
  }

  const int number;
  MemoryBudget budget;

 private:
  struct Waiting {
    std::coroutine_handle<> task;
    bool alone;
  };

  bool admit(bool alone) {
    if (inside_ > 0 && (alone || reserved_)) return false;
    reserved_ = alone;
    ++inside_;
    return true;
  }

  bool queue(Waiting stream) {
    const std::scoped_lock lock(mutex_);
    if (waiting_.empty() && admit(stream.alone)) return false;
    waiting_.push_back(stream);
    return true;
  }

  tbb::task_arena& workers_;
  std::vector<std::function<void()>> releasers_;
  std::mutex mutex_;
  std::uint32_t inside_ = 0;
  bool reserved_ = false;
  std::deque<Waiting> waiting_;
};

}  // namespace pixreco::detail
