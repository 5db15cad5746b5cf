#include "Stream.h"

#include <fmt/core.h>

namespace pixreco::detail {

using enum Step::Action;

Stream::Stream(const Schedule& schedule, std::uint32_t index)
    : schedule_(schedule),
      repeatableSteps_(std::ranges::count_if(schedule.steps, [](const Step& step) { return step.action < Analyze; })),
      hasWriters_(schedule.steps.back().action == Write),
      data_(schedule.graph, index),
      timer_(schedule.steps, schedule.graph.usesGpu() ? data_.cudaStream() : nullptr, schedule.tracing) {
  if (schedule.graph.usesGpu()) gpuIdle_.emplace(schedule.workers, data_.cudaStream());
}

void Stream::restartClock(Clock::time_point start) {
  timer_.restart(start);
  eventsDone_ = 0;
}

Task Stream::run(std::function<void()> done) {
  co_await Reschedule{{}, schedule_.workers};
  while (schedule_.feed.claim(claim_)) {
    const Clock::time_point claimed = Clock::now();
    parts_.assign(1, {0, static_cast<std::uint32_t>(claim_.records.size())});

    while (!parts_.empty() && schedule_.failure.spares(claim_.position + parts_.back().first)) {
      const Part part = parts_.back();
      parts_.pop_back();
      std::uint32_t at = 0;
      bool succeeded = false;
      try {
        for (begin(part); at < repeatableSteps_; ++at) {
          const Step& step = schedule_.steps[at];
          timer_.time(at, [&] { start(step); });
          if (step.action != Download) continue;
          co_await *gpuIdle_;
          if (data_.growOutputs()) break;
          if (!data_.hasRowsToRequest(step.products)) continue;
          timer_.time(at, [&] { data_.requestRows(step.products); });
          co_await *gpuIdle_;
        }
        if (at < repeatableSteps_) {  // an output has grown
          ++timer_.statistics.reruns;
          parts_.push_back(part);
          continue;
        }
        timer_.collectGpuTimes();
        succeeded = true;
      } catch (...) {
        halveOrFail(part, schedule_.steps[std::min(at, repeatableSteps_ - 1)]);
      }

      if (succeeded) {
        consume(part, Analyze);
        if (hasWriters_) co_await schedule_.turnstile.enter(claim_.ticket);
        consume(part, Write);
        account(part);
      } else if (gpuIdle_) {
        try {
          co_await *gpuIdle_;  // work that was enqueued before the error still uses the batch's memory
        } catch (...) {
          fail(part, nullptr);
        }
      }
    }

    if (hasWriters_) {
      co_await schedule_.turnstile.enter(claim_.ticket);
      schedule_.turnstile.leave();
    }
    timer_.statistics.latencies.add(secondsSince(claimed));
    if (schedule_.sharesThreads && !gpuIdle_) co_await Reschedule{{}, schedule_.workers};
  }
  done();
}

void Stream::begin(Part part) {
  timer_.beginBatch(claim_.records[part.first].id.event, part.count);
  data_.begin(std::span(claim_.records).subspan(part.first, part.count), *claim_.conditions);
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

/// Smaller batches find the event that fails and spare those before it, or fit in memory.
void Stream::halveOrFail(Part part, const Step& step) {
  try {
    throw;
  } catch (const gpu::Error&) {  // a fault lasts, so trying again would only blame the wrong event
    return fail(part, step.node);
  } catch (...) {
    if (part.count == 1) return fail(part, step.node);
  }
  ++timer_.statistics.reruns;
  data_.shrink();
  const std::uint32_t half = part.count / 2;
  parts_.push_back({part.first + half, part.count - half});
  parts_.push_back({part.first, half});
}

/// Records the exception that is being handled. Without a culprit, it came from a copy or a wait.
void Stream::fail(Part part, const Node* culprit) {
  const EventId& id = claim_.records[part.first].id;
  const std::string events = part.count == 1
                                 ? fmt::format("event {}", id.event)
                                 : fmt::format("the batch of {} events from event {}", part.count, id.event);
  schedule_.failure.record(
      claim_.position + part.first,
      fmt::format("{} failed on {} of run {}: {}", culprit != nullptr ? culprit->title() : "the GPU", events, id.run,
                  currentError()),
      culprit);
}

/// Event by event, so that all writers stop at the same one after a failure.
void Stream::consume(Part part, Step::Action action) {
  for (std::uint32_t index = 0; index < part.count; ++index) {
    for (std::uint32_t at = repeatableSteps_; at < schedule_.steps.size(); ++at) {
      const Step& step = schedule_.steps[at];
      if (step.action != action || !data_.passes(*step.node, index)) continue;
      if (!schedule_.failure.spares(claim_.position + part.first + index)) return;
      try {
        const Event event(data_, index);
        Module& module = *step.node->module;
        timer_.time(at, [&] {
          action == Analyze ? static_cast<Analyzer&>(module).analyze(event) : static_cast<Writer&>(module).write(event);
        });
      } catch (...) {
        fail({part.first + index, 1}, step.node);
      }
    }
  }
}

void Stream::account(Part part) {
  std::uint32_t events = 0;
  while (events < part.count && schedule_.failure.spares(claim_.position + part.first + events)) ++events;
  eventsDone_ += events;

  for (const Product& product : schedule_.graph.products()) {
    const char* name = product.port->tally.column;
    if (name == nullptr) continue;
    const auto columns = product.table()->columns;
    const auto column = std::ranges::find(columns, std::string_view(name), &ColumnInfo::name) - columns.begin();
    auto& counts = tallies_[product.port->product];
    for (std::uint32_t event = 0; event < events; ++event) {
      data_.table(product.port->product, event).visit(column, [&](auto values) {
        for (const auto value : values) ++counts[static_cast<std::int64_t>(value)];
      });
    }
  }
}

}  // namespace pixreco::detail
