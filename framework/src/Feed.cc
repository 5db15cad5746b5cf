#include "Feed.h"

namespace pixreco::detail {

void Feed::open(std::optional<std::uint64_t> events, std::optional<double> seconds) {
  openedAt_ = position_;
  opened_ = Clock::now();
  events_ = events;
  seconds_ = seconds;
}

bool Feed::claim(Claim& claim) {
  claim.records.clear();
  if (seconds_ && secondsSince(opened_) >= *seconds_) return false;
  const std::scoped_lock lock(mutex_);
  claim.position = position_;
  try {
    fill(claim);
    sourceProgress_ = source_.progress().value_or(-1);
  } catch (...) {
    failure_.record(position_, currentError());
  }
  if (claim.records.empty()) return false;
  claim.ticket = tickets_++;
  return true;
}

void Feed::fill(Claim& claim) {
  std::size_t bytes = 0;
  while (claim.records.size() < batchEvents_ && !stopped_ && failure_.spares(position_) &&
         position_ - openedAt_ != events_) {
    if (!ahead_) ahead_ = source_.next();
    if (!ahead_) return stop();
    const Conditions* conditions = &conditions_.forRun(ahead_->id.run);
    bytes += ahead_->bytes;
    if (!claim.records.empty() && (bytes > batchBytes_ || conditions != claim.conditions)) return;
    claim.conditions = conditions;
    claim.records.push_back(*std::exchange(ahead_, std::nullopt));
    ++position_;
  }
}

std::optional<double> Feed::progress() const {
  double share = sourceProgress_;
  if (events_ > 0U) share = std::max(share, static_cast<double>(position_ - openedAt_) / static_cast<double>(*events_));
  if (seconds_ > 0) share = std::max(share, secondsSince(opened_) / *seconds_);
  return share < 0 ? std::nullopt : std::optional(std::min(share, 1.0));
}

}  // namespace pixreco::detail
