#pragma once

#include <tbb/task_arena.h>

#include <coroutine>
#include <exception>

// Null unless the program is built with ThreadSanitizer, which must be told of hand-overs inside TBB's library.
// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" [[gnu::weak]] void __tsan_release(void*);
extern "C" [[gnu::weak]] void __tsan_acquire(void*);
// NOLINTEND(bugprone-reserved-identifier)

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
  if (__tsan_release != nullptr) __tsan_release(task.address());
  workers.enqueue([task] {
    if (__tsan_acquire != nullptr) __tsan_acquire(task.address());
    task.resume();
  });
}

/// Awaiting this puts the coroutine at the back of the workers' queue.
struct Reschedule : std::suspend_always {
  void await_suspend(std::coroutine_handle<> task) const { resumeIn(workers, task); }
  tbb::task_arena& workers;
};

}  // namespace pixreco::detail
