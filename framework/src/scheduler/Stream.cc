#include "Stream.h"

#include <fmt/format.h>

namespace pixreco::detail {

using enum Step::Action;

Stream::Stream(const Schedule& schedule, std::uint32_t index, DeviceShare* device)
    : schedule_(schedule),
      device_(device),
      repeatableSteps_(std::ranges::count_if(schedule.steps, [](const Step& step) { return step.action < Analyze; })),
      hasWriters_(schedule.steps.back().action == Write),
      data_(schedule.graph, index, device != nullptr ? &device->budget : nullptr, *schedule.options.poisonMemory),
      timer_(schedule.steps, device != nullptr ? data_.cudaStream() : nullptr, schedule.options.trace->has_value()) {
  if (device == nullptr) return;
  gpuIdle_.emplace(schedule.workers, data_.cudaStream());
  device->addStream([this] { data_.releaseDeviceMemory(); });
}

void Stream::restartClock(Clock::time_point start) {
  selectDevice();
  timer_.restart(start);
  eventsDone_ = 0;
}

Task Stream::run(std::function<void()> done) {
  co_await Reschedule{{}, schedule_.workers};
  while (claim()) {
    const Clock::time_point claimed = Clock::now();
    while (const std::optional<Part> part = nextPart()) {
      if (device_ != nullptr) co_await device_->enter(part->alone);
      std::uint32_t at = 0;
      const Node* culprit = nullptr;
      bool succeeded = false;
      try {
        for (begin(*part); at < repeatableSteps_; ++at) {
          const Step& step = schedule_.steps[at];
          culprit = step.node;
          timer_.time(at, [&] { start(step); });
          if (step.action == Download || (*schedule_.options.syncModules && step.enqueues())) co_await *gpuIdle_;
          if (step.action != Download) continue;
          if (data_.growOutputs()) break;
          data_.checkAlarms(culprit);
          if (!data_.hasRowsToRequest(step.products)) continue;
          timer_.time(at, [&] { data_.requestRows(step.products); });
          co_await *gpuIdle_;
        }
        if (at == repeatableSteps_) {
          timer_.collectGpuTimes();
          succeeded = true;
        } else {  // an output has grown
          ++timer_.statistics.reruns;
          parts_.push_back(*part);
        }
      } catch (...) {
        retryOrFail(*part, culprit);
      }

      if (device_ != nullptr) {
        try {
          if (!succeeded) co_await *gpuIdle_;  // work that was enqueued before the error still uses the batch's memory
        } catch (...) {
          fail(*part, nullptr);
        }
        device_->leave();
      }
      if (!succeeded) continue;
      consume(*part, Analyze);
      if (hasWriters_) co_await schedule_.writeQueue.enter(claim_.ticket);
      consume(*part, Write);
      account(*part);
    }

    if (hasWriters_) {
      co_await schedule_.writeQueue.enter(claim_.ticket);
      schedule_.writeQueue.leave();
    }
    timer_.statistics.latencies.add(secondsSince(claimed));
    if (schedule_.sharesThreads && device_ == nullptr) co_await Reschedule{{}, schedule_.workers};
  }
  done();
}

/// Needed after every suspension, since the stream may be on another thread then.
void Stream::selectDevice() const {
  if (device_ != nullptr) gpu::selectDevice(device_->number);
}

bool Stream::claim() {
  try {
    selectDevice();  // the source may allocate pinned memory
  } catch (...) {
    schedule_.failure.record(schedule_.dispatcher.position(), currentError());
  }
  if (!schedule_.dispatcher.claim(claim_)) return false;
  parts_.assign(1, {0, static_cast<std::uint32_t>(claim_.records.size())});
  skipped_.assign(claim_.records.size(), false);
  return true;
}

std::optional<Stream::Part> Stream::nextPart() {
  constexpr std::uint32_t partsBeforeTryingMore = 256;
  if (parts_.empty() || !schedule_.failure.isBeforeFailure(claim_.positionOf(parts_.back().first))) return std::nullopt;
  if (++partsSinceShortage_ % partsBeforeTryingMore == 0) fitting_ = std::min(2 * fitting_, maxBatch);
  Part part = parts_.back();
  parts_.pop_back();
  if (part.count > fitting_) parts_.push_back({part.first + fitting_, std::exchange(part.count, fitting_) - fitting_});
  return part;
}

void Stream::begin(Part part) {
  selectDevice();
  if (part.alone) device_->releaseAllMemory();
  timer_.beginBatch(claim_.records[part.first].id.event, part.count);
  data_.begin(claim_, part.first, part.count);
}

void Stream::start(const Step& step) {
  if (step.action == Upload) {
    data_.upload(step.products);
  } else if (step.action == Download) {
    data_.requestOffsets(step.products);
  } else if (step.node->onGpu) {
    data_.produceOnGpu(*step.node);
  } else {
    data_.produceOnHost(*step.node);
  }
}

/// Handles the current exception. Smaller batches find the event that fails and spare the others, or fit in memory.
void Stream::retryOrFail(Part part, const Node* culprit) {
  const std::uint32_t half = part.count / 2;
  bool shortOfMemory = false;
  try {
    throw;
  } catch (const gpu::Error&) {  // a fault lasts, so trying again would only blame the wrong event
    return fail(part, culprit);
  } catch (const std::bad_alloc&) {
    shortOfMemory = true;
    fitting_ = std::max(half, 1U);
    partsSinceShortage_ = 0;
    data_.shrink();
  } catch (...) {  // NOLINT(bugprone-empty-catch): handled below
  }
  if (half > 0) {
    parts_.push_back({part.first + half, part.count - half});
    parts_.push_back({part.first, half});
  } else if (shortOfMemory && device_ != nullptr && !part.alone) {
    parts_.push_back({part.first, 1, true});
  } else {
    return skipOrFail(part.first, culprit);
  }
  ++timer_.statistics.reruns;
}

void Stream::skipOrFail(std::uint32_t index, const Node* culprit) {
  if (*schedule_.options.onError != "skip") return fail({index, 1}, culprit);
  skipped_[index] = true;
  totals_.skipped.push_back({claim_.records[index].id, claim_.positionOf(index),
                             totals_.skipped.size() < Totals::maxMessages ? describeError({index, 1}, culprit) : ""});
}

void Stream::fail(Part part, const Node* culprit) {
  schedule_.failure.record(claim_.positionOf(part.first), describeError(part, culprit), culprit);
}

/// Of the exception that is being handled. Without a culprit, it came from a copy or a wait.
std::string Stream::describeError(Part part, const Node* culprit) const {
  const EventId& id = claim_.records[part.first].id;
  const std::string events = part.count == 1
                                 ? fmt::format("event {}", id.event)
                                 : fmt::format("the batch of {} events from event {}", part.count, id.event);
  return fmt::format("{} failed on {} of run {}: {}", culprit != nullptr ? culprit->title() : "the GPU", events, id.run,
                     currentError());
}

bool Stream::isGood(std::uint32_t index) const {
  return !skipped_[index] && schedule_.failure.isBeforeFailure(claim_.positionOf(index));
}

/// Event by event, so that all writers stop at the same one after a failure.
void Stream::consume(Part part, Step::Action action) {
  for (std::uint32_t index = 0; index < part.count; ++index) {
    for (std::uint32_t at = repeatableSteps_; at < schedule_.steps.size(); ++at) {
      const Step& step = schedule_.steps[at];
      if (step.action != action || !data_.passes(*step.node, index) || !isGood(part.first + index)) continue;
      try {
        const Event event(data_, index);
        Module& module = *step.node->module;
        timer_.time(at, [&] {
          action == Analyze ? static_cast<Analyzer&>(module).analyze(event) : static_cast<Writer&>(module).write(event);
        });
      } catch (...) {
        // A writer may have written half the event, so there is no going on.
        action == Analyze ? skipOrFail(part.first + index, step.node) : fail({part.first + index, 1}, step.node);
      }
    }
  }
}

void Stream::account(Part part) {
  for (std::uint32_t index = 0; index < part.count; ++index) eventsDone_ += isGood(part.first + index) ? 1 : 0;

  for (const Product& product : schedule_.graph.products()) {
    const char* name = product.port->tally.column;
    if (name == nullptr) continue;
    const auto columns = product.table()->columns;
    const auto column = std::ranges::find(columns, std::string_view(name), &ColumnInfo::name) - columns.begin();
    auto& counts = totals_.tallies[product.name];
    for (std::uint32_t index = 0; index < part.count; ++index) {
      if (!isGood(part.first + index)) continue;
      data_.table(product.port->product, index).visit(column, [&](auto values) {
        for (const auto value : values) ++counts[static_cast<std::int64_t>(value)];
      });
    }
  }
}

}  // namespace pixreco::detail
