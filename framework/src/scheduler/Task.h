// The coroutines in which streams run. Where a stream has to wait, it suspends and so gives its thread to another.
// Between two suspensions it is one TBB task.
#pragma once

#include <tbb/task_arena.h>

#include <atomic>
#include <coroutine>
#include <exception>

// These are null unless the program is built with ThreadSanitizer, which must be told of hand-overs inside TBB.
// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" [[gnu::weak]] void __tsan_release(void*);
extern "C" [[gnu::weak]] void __tsan_acquire(void*);
// NOLINTEND(bugprone-reserved-identifier)

namespace pixreco::detail {

/// A coroutine that starts at once, is never awaited, and frees itself at its end. It must not throw.
struct DetachedTask {
  struct promise_type {
    DetachedTask get_return_object() { return {}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() { std::terminate(); }
  };
};

/// Where a Task keeps what it has returned.
template <class Result>
struct TaskResult {
  void return_value(Result value) { result = value; }
  Result get() const { return result; }

  Result result{};
};

template <>
struct TaskResult<void> {
  void return_void() {}
  void get() const {}
};

/// A coroutine that another calls like a function: `co_await step()` runs it, and gives its result or its exception.
///
/// The step may end on the caller's thread without ever suspending, or later on another. So the caller, once it has
/// started the step, and the step, once it has ended, each raise one flag. Whichever comes second lets the caller go
/// on.
template <class Result = void>
class [[nodiscard]] Task {
 public:
  struct promise_type;
  using Handle = std::coroutine_handle<promise_type>;

  struct ResumeCaller : std::suspend_always {
    void await_suspend(Handle step) const noexcept {
      promise_type& promise = step.promise();
      if (promise.comesSecond()) promise.caller.resume();
    }
  };

  struct promise_type : TaskResult<Result> {
    Task get_return_object() { return Task(Handle::from_promise(*this)); }
    std::suspend_always initial_suspend() { return {}; }
    ResumeCaller final_suspend() noexcept { return {}; }
    void unhandled_exception() { error = std::current_exception(); }
    bool comesSecond() { return oneHasCome.exchange(true); }

    std::coroutine_handle<> caller;
    std::exception_ptr error;
    std::atomic<bool> oneHasCome = false;
  };

  Task(Task&& other) noexcept : step_(other.step_) { other.step_ = nullptr; }
  ~Task() {
    if (step_) step_.destroy();
  }

  bool await_ready() const { return false; }

  /// Returns whether the caller stays suspended.
  bool await_suspend(std::coroutine_handle<> caller) const {
    promise_type& promise = step_.promise();
    promise.caller = caller;
    step_.resume();
    return !promise.comesSecond();
  }

  Result await_resume() const {
    if (step_.promise().error) std::rethrow_exception(step_.promise().error);
    return step_.promise().get();
  }

 private:
  explicit Task(Handle step) : step_(step) {}

  Handle step_;
};

/// Puts a suspended coroutine at the back of the workers' queue.
inline void resumeIn(tbb::task_arena& workers, std::coroutine_handle<> task) {
  if (__tsan_release != nullptr) __tsan_release(task.address());
  workers.enqueue([task] {
    if (__tsan_acquire != nullptr) __tsan_acquire(task.address());
    task.resume();
  });
}

/// Awaiting this lets the other streams that are ready have the thread first.
struct Reschedule : std::suspend_always {
  void await_suspend(std::coroutine_handle<> task) const { resumeIn(workers, task); }
  tbb::task_arena& workers;
};

}  // namespace pixreco::detail
