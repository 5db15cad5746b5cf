#pragma once

#include <unistd.h>

#include <condition_variable>
#include <cstdint>
#include <deque>
#include <mutex>
#include <optional>
#include <thread>

#include "Events.h"
#include "job/Job.h"
#include "job/Report.h"

namespace pixreco::python {

/// How a job gives its events to Python.
enum class Delivery : std::uint8_t {
  Nothing,
  Batches,  ///< A batch comes when the next one is done or the job ends, in the job's own memory.
};

/// Runs a job on threads of its own, which never touch Python, and hands its events over.
///
/// A forked process has a copy of this object, but none of its threads. There, every wait would last forever, so the
/// functions that wait throw instead.
class BackgroundJob {
 public:
  /// The job is stopped when the last pointer to it goes. Without a source, that of the configuration is used.
  static std::shared_ptr<BackgroundJob> start(detail::Configuration configuration, Delivery delivery,
                                              std::shared_ptr<detail::GivenSource> source);

  BackgroundJob(const BackgroundJob&) = delete;
  BackgroundJob& operator=(const BackgroundJob&) = delete;

  /// Waits a moment for events or for the end of the job. Returns false if neither came.
  bool wait();
  /// Call this when wait() has returned true. It gives nothing at the end of the job.
  std::optional<Events> take();

  /// Ends the job after the batches in flight, unless it has ended.
  void stop();
  /// Call this only after the end of the job.
  const detail::Outcome& outcome() const { return outcome_; }

 private:
  /// Counts the job while it lives, so that a forked process can tell that it has lost a job's threads.
  class Running {
   public:
    Running();
    Running(const Running&) = delete;
    Running& operator=(const Running&) = delete;
    ~Running();
  };

  BackgroundJob(detail::Configuration configuration, Delivery delivery, std::shared_ptr<detail::GivenSource> source);

  bool isInherited() const { return getpid() != process_; }
  void refuseIfInherited() const;

  detail::Outputs::Sink listenerFor(Delivery delivery);
  void addToBatch(const Event& event, std::span<const AnyTable> tables);
  bool continuesBatch(std::span<const AnyTable> tables) const;
  void handOver();
  void run();

  const pid_t process_ = getpid();
  std::optional<Running> running_{std::in_place};
  std::shared_ptr<detail::Job> job_;
  detail::ReportFiles reports_;
  detail::Outcome outcome_;

  // Only the job's threads use these.
  Events unsent_;
  std::shared_ptr<const void> unsentBatch_;

  // The mutex guards these.
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Events> ready_;
  bool stopping_ = false;
  bool ended_ = false;

  std::jthread thread_;
};

}  // namespace pixreco::python
