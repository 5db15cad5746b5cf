#pragma once

#include <tbb/task_arena.h>

#include <coroutine>
#include <exception>

namespace pixreco::detail {

/// A coroutine that starts at once, is never awaited, and frees itself at its end. Between two suspensions it is one
/// TBB task.
struct Task {
  struct promise_type {
    Task get_return_object() { return {}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() { std::terminate(); }
  };
};

inline void resumeIn(tbb::task_arena& workers, std::coroutine_handle<> task) {
  workers.enqueue([task] { task.resume(); });
}

/// Awaiting this puts the coroutine at the back of the workers' queue.
struct Reschedule : std::suspend_always {
  void await_suspend(std::coroutine_handle<> task) const { resumeIn(workers, task); }
  tbb::task_arena& workers;
};

}  // namespace pixreco::detail
