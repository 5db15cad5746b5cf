#pragma once

#include <algorithm>
#include <mutex>
#include <vector>

#include "Task.h"

namespace pixreco::detail {

/// Lets streams through to the writers one at a time, in the order of their tickets. One that must wait gives up its
/// thread.
class WriteTurns {
 public:
  WriteTurns(tbb::task_arena& workers, std::uint32_t streams) : workers_(workers) {
    // A stream must get its turn even when memory has run out, since all later ones wait for it.
    waiting_.reserve(streams);
  }

  /// Await this. It returns at once for the stream whose turn it is, however often that stream asks.
  auto enter(std::uint64_t ticket) {
    struct Awaiter : std::suspend_always {
      bool await_suspend(std::coroutine_handle<> task) const { return turns.queue(ticket, task); }
      WriteTurns& turns;
      std::uint64_t ticket;
    };
    return Awaiter{{}, *this, ticket};
  }

  /// Passes the turn on to the next ticket.
  void leave() {
    const std::scoped_lock lock(mutex_);
    ++turn_;
    const auto next = std::ranges::find(waiting_, turn_, &Waiting::ticket);
    if (next == waiting_.end()) return;
    resumeIn(workers_, next->task);
    waiting_.erase(next);
  }

 private:
  struct Waiting {
    std::uint64_t ticket;
    std::coroutine_handle<> task;
  };

  /// Returns whether the stream has to wait.
  bool queue(std::uint64_t ticket, std::coroutine_handle<> task) {
    const std::scoped_lock lock(mutex_);
    if (ticket == turn_) return false;
    waiting_.push_back({ticket, task});
    return true;
  }

  tbb::task_arena& workers_;
  std::mutex mutex_;
  std::uint64_t turn_ = 0;
  std::vector<Waiting> waiting_;
};

}  // namespace pixreco::detail
