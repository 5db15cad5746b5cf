// A stream's loop over the batches. StreamSteps.cc has the three steps of each.
#include "Stream.h"

#include "graph/RunningModule.h"

namespace pixreco::detail {

/// Awaiting this suspends a stream until an output's queue has room for it, or work.
struct RoomOrWork : std::suspend_always {
  bool await_suspend(std::coroutine_handle<> task) const {
    return queue.sleep([&arena = workers, task] { resumeIn(arena, task); });
  }

  WriteQueue& queue;
  tbb::task_arena& workers;
};

Stream::Stream(const Schedule& schedule, std::uint32_t index, DeviceShare* device)
    : schedule_(schedule),
      device_(device),
      data_(schedule.graph, index, device != nullptr ? &device->budget : nullptr, *schedule.options.poisonMemory),
      timer_(schedule.steps, device != nullptr ? data_.device().stream() : nullptr,
             schedule.options.trace->has_value()),
      counts_(schedule.graph) {
  sortSteps();
  if (device == nullptr) return;
  gpuIdle_.emplace(schedule.workers, data_.device().stream(), schedule.runsEventByEvent);
  device->addStream([this] { data_.device().arena().release(); });
}

void Stream::sortSteps() {
  for (std::uint32_t index = 0; index < schedule_.steps.size(); ++index) {
    const Step& step = schedule_.steps[index];
    if (step.isRepeatable()) {
      repeatableSteps_.push_back(index);
    } else if (step.action == Step::Action::Analyze && step.node->onGpu) {
      gpuAnalyzers_.push_back(index);
    } else if (step.action == Step::Action::Analyze) {
      hostAnalyzers_.push_back(index);
    } else {
      auto* outputs = dynamic_cast<Outputs*>(step.node->module.get());
      if (outputs == nullptr || outputs->writesInTurn()) writersInTurn_.push_back(index);
      if (outputs != nullptr && outputs->queue != nullptr) queuedOutputs_.push_back({index, outputs});
    }
  }
}

void Stream::restartClock(Clock::time_point start) {
  selectDevice();
  timer_.restart(start);
  counts_.restartEvents();
}

DetachedTask Stream::run(std::function<void()> done) {
  co_await Reschedule{{}, schedule_.workers};
  while (claim()) {
    const Clock::time_point claimed = Clock::now();
    try {
      co_await runBatch();
    } catch (...) {
      failOutsideModules(input_.position);
      leaveDevice();
    }

    // The later batches wait for this one's ticket, so it is handed in even after an error, or with nothing to write.
    if (!writersInTurn_.empty()) {
      co_await schedule_.writeTurns.enter(input_.ticket);
      schedule_.writeTurns.leave();
    }
    pushToQueues();
    try {
      co_await workOnQueues();
    } catch (...) {
      failOutsideModules(input_.position);
    }

    timer_.statistics.latencies.add(secondsSince(claimed));
    // On the CPU a stream may never have to wait, and would then keep its thread from the others.
    if (schedule_.sharesThreads && device_ == nullptr) co_await Reschedule{{}, schedule_.workers};
  }
  done();
}

bool Stream::claim() noexcept {
  try {
    selectDevice();  // The source may allocate pinned memory.
  } catch (...) {
    failOutsideModules(schedule_.dispatcher.position());
  }
  const bool hasEvents = schedule_.dispatcher.claim(input_);
  timer_.statistics.sourceSeconds += input_.sourceSeconds;
  return hasEvents;
}

Task<> Stream::runBatch() {
  settleCountsBefore(input_.firstUnfinishedTicket);
  toDo_.begin(input_.events.size());
  skipped_.assign(input_.events.size(), false);
  while (!toDo_.empty() && isGood(toDo_.nextEvent())) {
    const SubBatch events = toDo_.take();
    if (device_ != nullptr) {
      co_await device_->enter(events.alone);
      isOnDevice_ = true;
    }
    const Attempt attempt = co_await runProducers(events);
    if (attempt != Attempt::Done) {
      leaveDevice();
      continue;
    }
    co_await runAnalyzers(events);
    co_await runWriters(events);
    count(events);
  }
}

/// It is needed after every suspension, since the stream may then be on another thread.
void Stream::selectDevice() const {
  if (device_ != nullptr) gpu::selectDevice(device_->number);
}

void Stream::leaveDevice() {
  if (!isOnDevice_) return;
  isOnDevice_ = false;
  device_->leave();
}

/// All queues get the batch before the stream works on any, so that none is held up by another.
void Stream::pushToQueues() {
  for (QueuedOutput& output : queuedOutputs_) {
    output.outputs->queue->push(input_.ticket, std::move(output.blocks));
    output.blocks.clear();
  }
}

/// Returns once every queue has room for another batch.
Task<> Stream::workOnQueues() {
  for (const QueuedOutput& output : queuedOutputs_) {
    while (!workOnQueue(output)) {
      const Clock::time_point arrived = Clock::now();
      co_await RoomOrWork{{}, *output.outputs->queue, schedule_.workers};
      timer_.statistics.writerWaitSeconds += secondsSince(arrived);
    }
  }
}

/// Encodes and commits what is ready, of any stream. Returns whether the queue has room.
bool Stream::workOnQueue(const QueuedOutput& output) {
  const RunningModule running(*schedule_.steps[output.step].node);
  bool hasRoom = true;
  timer_.time(output.step, [&] { hasRoom = output.outputs->queue->work(); });
  return hasRoom;
}

void Stream::count(SubBatch events) {
  goodEvents_.clear();
  for (std::uint32_t event = 0; event < events.count; ++event) {
    if (isGood(events.first + event)) goodEvents_.push_back(event);
  }
  counts_.add(input_, data_, goodEvents_);
  input_.hostBytes += data_.hostBytes();
}

void Stream::settleCountsBefore(std::uint64_t ticket) { counts_.settle(ticket, schedule_.failure, totals_); }

}  // namespace pixreco::detail
