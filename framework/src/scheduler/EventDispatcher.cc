#include "EventDispatcher.h"

namespace pixreco::detail {

EventDispatcher::EventDispatcher(Source& source, const ConditionsStore& conditions, Failure& failure,
                                 const Options& options, const Setup& setup, std::uint64_t start)
    : source_(source),
      conditions_(conditions),
      failure_(failure),
      setup_(setup),
      choice_(*options.skipEvents, *options.pickEvents),
      start_(start) {}

void EventDispatcher::open(std::uint64_t end, Clock::time_point deadline) {
  end_ = end;
  deadline_ = deadline;
}

bool EventDispatcher::isOpen() const {
  return position() < end_ && failure_.isBeforeFailure(position_) && !stopped_ &&
         (deadline_ == Clock::time_point::max() || Clock::now() < deadline_);
}

bool EventDispatcher::inputHasEnded() {
  if (failure_.isBeforeFailure(position_)) lookAhead();
  return ended_;
}

/// Reads at most one event, so that a long search for a chosen one can be stopped.
void EventDispatcher::lookAhead() {
  if (ahead_ || ended_ || errorAhead_) return;
  try {
    if (!choice_.satisfied(sourceProgress_ < 0)) ahead_ = source_.next();
    sourceProgress_ = source_.progress().value_or(-1);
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

bool EventDispatcher::claim(InputBatch& claim) {
  claim.records.clear();
  const std::scoped_lock lock(mutex_);
  try {
    fill(claim);
  } catch (...) {
    failure_.record(position_, currentError());
  }
  if (claim.records.empty()) return false;
  claim.stride = setup_.shard.count;
  claim.ticket = tickets_++;
  return true;
}

void EventDispatcher::fill(InputBatch& claim) {
  for (std::size_t bytes = 0; claim.records.size() < setup_.batch && isOpen() && !ended_;) {
    lookAhead();
    if (errorAhead_) std::rethrow_exception(errorAhead_);
    if (!ahead_) continue;
    if (position_ >= start_ && setup_.shard.has(position_)) {
      const Conditions* conditions = &conditions_.forRun(ahead_->id.run);
      bytes += ahead_->bytes;
      if (claim.records.empty()) {
        claim.position = position_;
        claim.conditions = conditions;
      } else if (bytes > setup_.batchBytes || conditions != claim.conditions) {
        return;
      }
      claim.records.push_back(std::move(*ahead_));
    }
    ahead_.reset();
    ++position_;
  }
}

}  // namespace pixreco::detail
