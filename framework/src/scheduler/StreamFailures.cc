// What a stream does when a step throws.
#include <fmt/format.h>

#include "Stream.h"

namespace pixreco::detail {
namespace {

/// Whether the exception that is being handled has this type.
template <class Exception>
bool isHandling() {
  try {
    throw;
  } catch (const Exception&) {
    return true;
  } catch (...) {
    return false;
  }
}

}  // namespace

/// Smaller batches find the event that fails and spare the others, or fit in memory.
void Stream::retryOrFail(SubBatch events, const Node* culprit) {
  // A fault of the GPU lasts, so trying again would only blame the wrong event.
  if (isHandling<gpu::Error>()) {
    fail(events, culprit);
    return;
  }

  const bool isShortOfMemory = isHandling<std::bad_alloc>();
  if (isShortOfMemory) {
    toDo_.noteShortage(events.count);
    if (device_ != nullptr) data_.device().shrink();
  }

  if (events.count > 1) {
    toDo_.putBackInHalves(events);
    ++timer_.statistics.reruns;
  } else if (isShortOfMemory && device_ != nullptr && !events.alone) {
    toDo_.putBack({.first = events.first, .count = 1, .alone = true});
    ++timer_.statistics.reruns;
  } else {
    skipOrFail(events.first, culprit);
  }
}

void Stream::skipOrFail(std::uint32_t index, const Node* culprit) {
  if (*schedule_.options.onError != "skip") {
    fail({index, 1}, culprit);
    return;
  }
  skipped_[index] = true;
  SkippedEvent skipped{input_.events[index].id, input_.positionOf(index)};
  if (totals_.skipped.size() < Totals::maxMessages) skipped.error = describeError({index, 1}, culprit);
  totals_.skipped.push_back(std::move(skipped));
}

void Stream::fail(SubBatch events, const Node* culprit) {
  schedule_.failure.record(input_.positionOf(events.first), describeError(events, culprit), culprit);
}

/// The job then ends in order, and its outputs are closed.
void Stream::failOutsideModules(std::uint64_t position) noexcept {
  try {
    schedule_.failure.record(position, currentError());
  } catch (...) {
    // A text this short is stored without allocating.
    schedule_.failure.record(position, "out of memory");
  }
}

std::string Stream::describeError(SubBatch events, const Node* culprit) const {
  const EventId& id = input_.events[events.first].id;
  std::string where = fmt::format("event {} of run {}", id.event, id.run);
  if (events.count > 1) where = fmt::format("the batch of {} events from {}", events.count, where);
  const std::string who = culprit != nullptr ? culprit->title() : "the GPU";
  return fmt::format("{} failed on {}: {}", who, where, currentError());
}

bool Stream::isGood(std::uint32_t index) const {
  return !skipped_[index] && schedule_.failure.isBeforeFailure(input_.positionOf(index));
}

}  // namespace pixreco::detail
