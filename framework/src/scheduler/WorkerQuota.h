#pragma once

#include <tbb/global_control.h>

#include <memory>
#include <mutex>

namespace pixreco::detail {

/// Lets TBB have this many more workers while it lives. TBB's limit is the process's, and of several the lowest
/// counts, so jobs that run side by side share one that is their sum.
class WorkerQuota {
 public:
  explicit WorkerQuota(int workers) : workers_(workers) { change(workers); }
  WorkerQuota(const WorkerQuota&) = delete;
  WorkerQuota& operator=(const WorkerQuota&) = delete;
  ~WorkerQuota() { change(-workers_); }

 private:
  static void change(int by) {
    static std::mutex mutex;
    static int total = 0;
    static tbb::global_control* limit = nullptr;  // It is not destroyed at exit, when a job may still run.
    const std::scoped_lock lock(mutex);
    total += by;
    const std::unique_ptr<tbb::global_control> earlier(limit);
    limit = nullptr;
    // The new limit is made before the earlier one ends. TBB also counts the thread that only watches the job.
    if (total > 0) limit = new tbb::global_control(tbb::global_control::max_allowed_parallelism, total + 1);
  }

  int workers_;
};

}  // namespace pixreco::detail
