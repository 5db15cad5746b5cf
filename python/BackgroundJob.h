#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "job/Job.h"
#include "job/Report.h"

namespace pixreco::python {

/// Consecutive events whose rows lie together in every table.
struct Events {
  std::vector<EventId> ids;
  std::vector<detail::Extent> tables;
  std::vector<std::vector<std::int64_t>> offsets;  ///< by table
  std::shared_ptr<const void> memory;
};

/// Runs a job on threads of its own, which never touch Python, and hands its events over.
class BackgroundJob {
 public:
  BackgroundJob(detail::Configuration configuration, bool wantsEvents, std::shared_ptr<detail::GivenSource> source);
  BackgroundJob(const BackgroundJob&) = delete;
  BackgroundJob& operator=(const BackgroundJob&) = delete;
  ~BackgroundJob() { stop(); }

  /// Rows may be borrowed from its modules.
  std::shared_ptr<const detail::Job> job() const { return job_; }

  /// Returns false if there was neither an event nor the end within a moment.
  bool wait();
  /// After wait(): nothing at the end.
  std::optional<Events> take();

  /// Ends the job after the batches in flight, unless it has ended.
  void stop();
  /// After the end.
  const detail::Outcome& outcome() const { return outcome_; }

 private:
  void add(const Event& event, std::span<const AnyTable> tables);
  void handOver();
  void run();

  std::shared_ptr<detail::Job> job_;
  detail::ReportFiles reports_;
  Events growing_;
  detail::Outcome outcome_;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Events> ready_;
  bool stopping_ = false, ended_ = false;
  std::jthread thread_;
};

}  // namespace pixreco::python
