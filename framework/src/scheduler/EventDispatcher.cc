#include "EventDispatcher.h"

#include "graph/RunningModule.h"

namespace pixreco::detail {
namespace {

/// Positions count from the first event that is not skipped.
NeededEvents findNeededEvents(const Options& options, Shard shard, std::uint64_t start) {
  const std::uint64_t skipped = *options.skipEvents;
  // Where a picked event is in the input is not known before its id has been read.
  if (!options.pickEvents->empty()) return {skipped, 1};

  std::uint64_t firstPosition = start - start % shard.count + shard.index;
  if (firstPosition < start) firstPosition += shard.count;
  return {skipped + std::min(firstPosition, UINT64_MAX - skipped), shard.count};
}

}  // namespace

EventDispatcher::EventDispatcher(Source& source, const ConditionsStore& conditions, Failure& failure,
                                 const Options& options, const Setup& setup, std::uint64_t start)
    : source_(source),
      conditions_(conditions),
      failure_(failure),
      setup_(setup),
      choice_(*options.skipEvents, *options.pickEvents),
      start_(start) {
  unfinishedTickets_.reserve(setup.streams);
  try {
    source_.expect(findNeededEvents(options, setup.shard, start));
  } catch (...) {
    errorAhead_ = std::current_exception();
  }
}

void EventDispatcher::open(std::uint64_t end, Clock::time_point deadline) {
  end_ = end;
  deadline_ = deadline;
}

bool EventDispatcher::isOpen() const {
  if (stopped_ || position() >= end_ || !failure_.isBeforeFailure(position())) return false;
  const bool hasDeadline = deadline_ != Clock::time_point::max();
  return !hasDeadline || Clock::now() < deadline_;
}

bool EventDispatcher::inputHasEnded() {
  if (failure_.isBeforeFailure(position())) lookAhead();
  return ended_;
}

/// Reads at most one event, so that a long search for a chosen one can be stopped.
void EventDispatcher::lookAhead() {
  if (ahead_ || ended_ || errorAhead_) return;
  try {
    const RunningModule running("source", nullptr);
    const bool isEndless = sourceProgress_ < 0;
    if (!choice_.satisfied(isEndless)) ahead_ = source_.next();
    sourceProgress_.store(source_.progress().value_or(-1), std::memory_order_relaxed);
    if (!ahead_) {
      choice_.checkAllFound();
      ended_ = true;
    } else if (!choice_.takes(ahead_->id)) {
      ahead_.reset();
    }
  } catch (...) {
    errorAhead_ = std::current_exception();
  }
}

bool EventDispatcher::claim(InputBatch& batch) {
  const bool hadEvents = !batch.events.empty();
  if (hadEvents) batch.mostEvents = mostEventsAfter(batch);
  batch.events.clear();
  batch.hostBytes = 0;
  const std::scoped_lock lock(mutex_);
  if (hadEvents) std::erase(unfinishedTickets_, batch.ticket);
  const Clock::time_point began = Clock::now();
  try {
    fill(batch, setup_.batchHostBytes > 0 ? batch.mostEvents : setup_.batch);
  } catch (...) {
    failure_.record(position_, currentError());
  }
  batch.sourceSeconds = secondsSince(began);
  if (batch.events.empty()) return false;
  batch.stride = setup_.shard.count;
  batch.ticket = tickets_;
  ++tickets_;
  unfinishedTickets_.push_back(batch.ticket);
  batch.firstUnfinishedTicket = unfinishedTickets_.front();
  return true;
}

/// The size of an event's tables is known only afterwards, so a stream goes by its last batch, and begins with one
/// event.
std::size_t EventDispatcher::mostEventsAfter(const InputBatch& finished) const {
  const std::size_t events = finished.events.size();
  const std::size_t fitting = setup_.batchHostBytes * events / std::max<std::size_t>(finished.hostBytes, 1);
  constexpr std::size_t mostGrowth = 8;  // A few events may be empty by chance.
  return std::clamp<std::size_t>(std::min(fitting, mostGrowth * finished.mostEvents), 1, setup_.batch);
}

void EventDispatcher::fill(InputBatch& batch, std::size_t mostEvents) {
  std::size_t bytes = 0;
  while (batch.events.size() < mostEvents && isOpen() && !ended_) {
    lookAhead();
    if (errorAhead_) std::rethrow_exception(errorAhead_);
    if (!ahead_) continue;

    const bool isOurs = position_ >= start_ && setup_.shard.has(position_);
    if (isOurs) {
      const Conditions* conditions = &conditions_.forRun(ahead_->id.run);
      bytes += ahead_->bytes;
      if (batch.events.empty()) {
        batch.position = position_;
        batch.conditions = conditions;
      } else if (bytes > setup_.batchBytes || conditions != batch.conditions) {
        return;  // The event stays ahead, for the next batch.
      }
      batch.events.push_back(std::move(*ahead_));
    }
    ahead_.reset();
    // Only the holder of the lock writes it, so it needs no atomic addition, which is slow beside a tiny event.
    position_.store(position_ + 1, std::memory_order_relaxed);
  }
}

}  // namespace pixreco::detail
