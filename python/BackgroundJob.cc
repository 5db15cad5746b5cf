#include "BackgroundJob.h"

#include <atomic>
#include <chrono>
#include <functional>

#include <pixreco/DataFormats/table/detail/TableCopy.h>

#include "batch/BatchData.h"

namespace pixreco::python {
namespace {

/// The job waits when this many batches are ready that Python has not taken.
constexpr std::size_t mostWaiting = 2;

/// Python looks for Ctrl-C between two waits.
constexpr std::chrono::milliseconds longestWait(50);

// A forked process inherits the values that these had at the fork.
std::atomic<int> runningJobs = 0;
std::atomic<pid_t> processOfJobs = 0;

constexpr const char* forkAdvice =
    "Close the job before the fork, or start processes with multiprocessing.get_context(\"spawn\")";

}  // namespace

BackgroundJob::Running::Running() {
  if (runningJobs > 0 && processOfJobs != getpid()) {
    throw std::runtime_error(
        std::string("this process was forked while a job was running, so it lacks the threads that jobs need. ") +
        forkAdvice);
  }
  processOfJobs = getpid();
  ++runningJobs;
}

BackgroundJob::Running::~Running() { --runningJobs; }

std::shared_ptr<BackgroundJob> BackgroundJob::start(detail::Configuration configuration, Delivery delivery,
                                                    std::shared_ptr<detail::GivenSource> source) {
  const auto destroy = [](BackgroundJob* job) {
    // A forked process must neither wait for the threads of its parent nor remove the parent's temporary files.
    if (job->isInherited()) return;
    job->stop();
    delete job;
  };
  return {new BackgroundJob(std::move(configuration), delivery, std::move(source)), destroy};
}

BackgroundJob::BackgroundJob(detail::Configuration configuration, Delivery delivery,
                             std::shared_ptr<detail::GivenSource> source)
    : job_(std::make_shared<detail::Job>(std::move(configuration),
                                         detail::Embedding{std::move(source), listenerFor(delivery)})),
      reports_(job_->options(), job_->info()) {
  thread_ = std::jthread([this] { run(); });
}

void BackgroundJob::refuseIfInherited() const {
  if (isInherited())
    throw std::runtime_error(std::string("this job belongs to the process that this one was forked from. ") +
                             forkAdvice);
}

detail::Outputs::Sink BackgroundJob::listenerFor(Delivery delivery) {
  if (delivery == Delivery::Nothing) return nullptr;
  return std::bind_front(&BackgroundJob::addToBatch, this);
}

/// Whether an event's rows lie right after the unsent ones, in every table. A filter can leave gaps between them.
bool BackgroundJob::continuesBatch(std::span<const AnyTable> tables) const {
  for (std::size_t i = 0; i < tables.size(); ++i) {
    const detail::Extent& earlier = unsent_.tables[i].rows;
    if (earlier.rows == 0 || tables[i].rows() == 0) continue;
    if (!follows(tables[i].info(), earlier, extentOf(tables[i]))) return false;
  }
  return true;
}

void BackgroundJob::addToBatch(const Event& event, std::span<const AnyTable> tables) {
  const std::shared_ptr<const void> batch = batchOf(event).keepHostTables();
  if (batch != unsentBatch_ || !continuesBatch(tables)) {
    handOver();
    unsentBatch_ = batch;
    // Rows may also be borrowed from a module, so the job is kept alive too.
    using Owners = std::pair<std::shared_ptr<const detail::Job>, std::shared_ptr<const void>>;
    unsent_.memory = std::make_shared<Owners>(job_, batch);
    for (const StoredTable& table : job_->tables()) unsent_.tables.push_back({table});
  }

  unsent_.ids.push_back(event.id());
  for (std::size_t i = 0; i < tables.size(); ++i) {
    Events::Table& table = unsent_.tables[i];
    if (table.rows.rows == 0) {
      table.rows = extentOf(tables[i]);
    } else {
      table.rows.rows += tables[i].rows();
    }
    table.offsets.push_back(table.rows.rows);
  }
}

void BackgroundJob::handOver() {
  Events events = std::exchange(unsent_, {});
  unsentBatch_.reset();
  if (events.ids.empty()) return;

  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return stopping_ || ready_.size() < mostWaiting; });
  if (!stopping_) ready_.push_back(std::move(events));
  changed_.notify_all();
}

void BackgroundJob::run() {
  const auto shouldGoOn = [this](const detail::Progress&) {
    const std::scoped_lock lock(mutex_);
    return !stopping_;
  };
  try {
    outcome_ = job_->run(shouldGoOn);
    reports_.write(outcome_);
  } catch (...) {
    outcome_.error = detail::currentError();
  }
  running_.reset();
  handOver();

  const std::scoped_lock lock(mutex_);
  ended_ = true;
  changed_.notify_all();
}

bool BackgroundJob::wait() {
  refuseIfInherited();
  std::unique_lock lock(mutex_);
  return changed_.wait_for(lock, longestWait, [&] { return ended_ || !ready_.empty(); });
}

std::optional<Events> BackgroundJob::take() {
  const std::scoped_lock lock(mutex_);
  if (ready_.empty()) return std::nullopt;
  Events events = std::move(ready_.front());
  ready_.pop_front();
  changed_.notify_all();
  return events;
}

void BackgroundJob::stop() {
  refuseIfInherited();
  std::unique_lock lock(mutex_);
  stopping_ = true;
  ready_.clear();
  changed_.notify_all();
  changed_.wait(lock, [&] { return ended_; });
}

}  // namespace pixreco::python
