#pragma once

#include <deque>
#include <functional>
#include <mutex>

#include <pixreco/CUDAUtilities/Buffer.h>

#include "Task.h"

namespace pixreco::detail {

/// A GPU, as its streams share it. A stream needs its device memory only between enter() and leave(), so one that
/// enters alone can free the memory of all others.
class DeviceShare {
 public:
  DeviceShare(int device, std::size_t budgetBytes, tbb::task_arena& workers)
      : number(device), budget{budgetBytes}, workers_(workers) {}

  void addStream(std::function<void()> releaseMemory) { releasers_.push_back(std::move(releaseMemory)); }

  /// Await this. Streams are let in in the order in which they came.
  auto enter(bool alone) {
    struct Awaiter : std::suspend_always {
      bool await_suspend(std::coroutine_handle<> task) const { return share.queue({task, alone}); }
      DeviceShare& share;
      bool alone;
    };
    return Awaiter{{}, *this, alone};
  }

  /// Only a stream that has entered alone may call this.
  void releaseAllMemory() const {
    for (const auto& release : releasers_) release();
  }

  void leave() {
    const std::scoped_lock lock(mutex_);
    --inside_;
    while (!waiting_.empty() && hasRoomFor(waiting_.front())) {
      admit(waiting_.front());
      resumeIn(workers_, waiting_.front().task);
      waiting_.pop_front();
    }
  }

  const int number;
  MemoryBudget budget;

 private:
  struct Waiting {
    std::coroutine_handle<> task;
    bool alone;
  };

  bool hasRoomFor(const Waiting& stream) const { return inside_ == 0 || (!stream.alone && !reserved_); }

  void admit(const Waiting& stream) {
    reserved_ = stream.alone;
    ++inside_;
  }

  /// Returns whether the stream has to wait.
  bool queue(Waiting stream) {
    const std::scoped_lock lock(mutex_);
    if (waiting_.empty() && hasRoomFor(stream)) {
      admit(stream);
      return false;
    }
    waiting_.push_back(stream);
    return true;
  }

  tbb::task_arena& workers_;
  std::vector<std::function<void()>> releasers_;
  std::mutex mutex_;
  std::uint32_t inside_ = 0;
  bool reserved_ = false;  // The stream that is inside has entered alone.
  std::deque<Waiting> waiting_;
};

}  // namespace pixreco::detail
