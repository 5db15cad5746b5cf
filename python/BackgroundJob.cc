#include "BackgroundJob.h"

#include <pixreco/DataFormats/table/detail/TableCopy.h>

#include "batch/BatchData.h"

namespace pixreco::python {
namespace {

constexpr std::size_t mostWaiting = 2;

bool continues(const detail::Extent& rows, const AnyTable& more) {
  return rows.rows == 0 || more.rows() == 0 || follows(more.info(), rows, extentOf(more));
}

}  // namespace

BackgroundJob::BackgroundJob(detail::Configuration configuration, bool wantsEvents,
                             std::shared_ptr<detail::GivenSource> source)
    : job_(std::make_shared<detail::Job>(
          std::move(configuration),
          detail::Embedding{std::move(source),
                            wantsEvents ? std::bind_front(&BackgroundJob::add, this) : detail::Outputs::Sink()})),
      reports_(job_->options(), job_->info()),
      thread_([this] { run(); }) {}

void BackgroundJob::add(const Event& event, std::span<const AnyTable> tables) {
  std::shared_ptr<const void> memory = batchOf(event).keepHostTables();
  if (memory != growing_.memory || !std::ranges::equal(growing_.tables, tables, continues)) {
    handOver();
    growing_ = {{}, std::vector<detail::Extent>(tables.size()), {tables.size(), {0}}, std::move(memory)};
  }
  growing_.ids.push_back(event.id());
  for (std::size_t i = 0; i < tables.size(); ++i) {
    detail::Extent& rows = growing_.tables[i];
    rows = rows.rows == 0 ? extentOf(tables[i]) : rows.slice(0, rows.rows + tables[i].rows());
    growing_.offsets[i].push_back(rows.rows);
  }
}

void BackgroundJob::handOver() {
  if (growing_.ids.empty()) return;
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return stopping_ || ready_.size() < mostWaiting; });
  if (!stopping_) ready_.push_back(std::move(growing_));
  growing_ = {};
  changed_.notify_all();
}

void BackgroundJob::run() {
  try {
    outcome_ = job_->run([this](const detail::Progress&) {
      const std::scoped_lock lock(mutex_);
      return !stopping_;
    });
    reports_.write(outcome_);
  } catch (...) {
    outcome_.error = detail::currentError();
  }
  handOver();
  const std::scoped_lock lock(mutex_);
  ended_ = true;
  changed_.notify_all();
}

bool BackgroundJob::wait() {
  std::unique_lock lock(mutex_);
  return changed_.wait_for(lock, std::chrono::milliseconds(50), [&] { return ended_ || !ready_.empty(); });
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
  std::unique_lock lock(mutex_);
  stopping_ = true;
  ready_.clear();
  changed_.notify_all();
  changed_.wait(lock, [&] { return ended_; });
}

}  // namespace pixreco::python
