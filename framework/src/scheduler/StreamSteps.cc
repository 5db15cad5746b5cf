// The three steps of a sub-batch: producers, analysers and writers.
#include "Stream.h"
#include "graph/RunningModule.h"

namespace pixreco::detail {

/// A failure is dealt with here. In any case the GPU is idle on return.
Task<Stream::Attempt> Stream::runProducers(SubBatch events) {
  try {
    const Attempt attempt = co_await runRepeatableSteps(events);
    if (attempt == Attempt::Grown) {
      ++timer_.statistics.reruns;
      toDo_.putBack(events);
    }
    co_return attempt;
  } catch (...) {
    retryOrFail(events, culprit_);
  }

  // The work that was enqueued before the error still uses the batch's memory.
  try {
    if (device_ != nullptr) co_await *gpuIdle_;
  } catch (...) {
    fail(events, nullptr);
  }
  co_return Attempt::Failed;
}

Task<Stream::Attempt> Stream::runRepeatableSteps(SubBatch events) {
  culprit_ = nullptr;
  selectDevice();
  if (events.alone) device_->releaseAllMemory();
  timer_.beginBatch(input_.events[events.first].id.event, events.count);
  data_.begin(input_, events.first, events.count);

  for (const std::uint32_t index : repeatableSteps_) {
    const Step& step = schedule_.steps[index];
    culprit_ = step.node;
    timer_.time(index, [&] { start(step); });
    const bool downloads = step.action == Step::Action::Download;
    if (downloads || (*schedule_.options.syncModules && step.enqueues())) co_await *gpuIdle_;
    if (!downloads) continue;

    if (data_.device().grow()) co_return Attempt::Grown;
    checkKernelErrors();
    if (data_.transfers().hasRowsToRequest(step.products)) {
      timer_.time(index, [&] { data_.transfers().requestRows(step.products); });
      co_await *gpuIdle_;
    }
  }
  culprit_ = nullptr;
  timer_.collectGpuTimes();
  co_return Attempt::Done;
}

/// Runs a step on the host, or enqueues it on the GPU.
void Stream::start(const Step& step) {
  if (step.action == Step::Action::Upload) {
    data_.transfers().upload(step.products);
  } else if (step.action == Step::Action::Select) {
    data_.device().selectInputs(*step.selectsFor);
  } else if (step.action == Step::Action::Download) {
    data_.transfers().requestSizes(step.products);
  } else if (step.node->onGpu) {
    data_.produceOnGpu(*step.node);
  } else {
    data_.produceOnHost(*step.node);
  }
}

void Stream::checkKernelErrors() {
  const std::optional<DeviceProducts::KernelError> error = data_.device().findError();
  if (!error) return;
  culprit_ = error->node;
  throw std::runtime_error(error->message);
}

/// Those on the GPU go first, so that the stream can leave the device before those on the host begin.
Task<> Stream::runAnalyzers(SubBatch events) {
  if (!gpuAnalyzers_.empty() && isGood(events.first)) {
    bool failed = false;
    try {
      co_await runGpuAnalyzers();
    } catch (...) {
      // Some of the events have been counted already, so the batch can be neither split nor skipped.
      fail(events, culprit_);
      failed = true;
    }
    if (failed) co_await *gpuIdle_;
  }
  leaveDevice();
  runHostAnalyzers(events);
}

Task<> Stream::runGpuAnalyzers() {
  selectDevice();
  for (const std::uint32_t index : gpuAnalyzers_) {
    culprit_ = schedule_.steps[index].node;
    timer_.time(index, [&] { data_.analyzeOnGpu(*culprit_); });
    if (*schedule_.options.syncModules) co_await *gpuIdle_;
  }
  culprit_ = nullptr;
  data_.device().requestSizes();
  co_await *gpuIdle_;
  checkKernelErrors();
  timer_.collectGpuTimes();
}

void Stream::runHostAnalyzers(SubBatch events) {
  for (const std::uint32_t index : hostAnalyzers_) {
    timer_.time(index, [&] { runHostAnalyzer(*schedule_.steps[index].node, events); });
  }
}

void Stream::runHostAnalyzer(const Node& node, SubBatch events) {
  try {
    if (takesAll(node, events) && data_.analyzeInOneCall(node)) return;
  } catch (...) {
    fail(events, &node);
  }

  RunningModule running(node);
  for (std::uint32_t event = 0; event < events.count; ++event) {
    if (!takes(node, events, event)) continue;
    running.moveTo(input_.events[events.first + event]);
    try {
      data_.analyzeOnHost(node, event);
    } catch (...) {
      skipOrFail(events.first + event, &node);
    }
  }
}

/// An output's queue takes the events in any order. Every other writer needs the stream to wait for its turn.
Task<> Stream::runWriters(SubBatch events) {
  for (QueuedOutput& output : queuedOutputs_) {
    timer_.time(output.step, [&] { copyToQueue(output, events); });
  }
  if (writersInTurn_.empty()) co_return;

  const Clock::time_point arrived = Clock::now();
  co_await schedule_.writeTurns.enter(input_.ticket);
  timer_.statistics.writerWaitSeconds += secondsSince(arrived);

  // All writers take an event before any takes the next, so that they all stop at the same one after a failure.
  for (std::uint32_t event = 0; event < events.count; ++event) {
    for (const std::uint32_t index : writersInTurn_) {
      const Node& node = *schedule_.steps[index].node;
      if (!takes(node, events, event)) continue;
      try {
        timer_.time(index, [&] { data_.write(node, event); });
      } catch (...) {
        // The writer may have written half of the event, so it cannot be skipped.
        fail({events.first + event, 1}, &node);
      }
    }
  }
}

void Stream::copyToQueue(QueuedOutput& output, SubBatch events) {
  const Node& node = *schedule_.steps[output.step].node;
  try {
    if (takesAll(node, events) && output.outputs->copyAll(SmallEvents(data_), output.blocks)) return;
  } catch (...) {
    fail(events, &node);
  }

  for (std::uint32_t event = 0; event < events.count; ++event) {
    if (!takes(node, events, event)) continue;
    try {
      output.outputs->copy(Event(data_, event), output.blocks);
    } catch (...) {
      fail({events.first + event, 1}, &node);
    }
  }
}

bool Stream::takes(const Node& node, SubBatch events, std::uint32_t event) const {
  return isGood(events.first + event) && data_.passes(node, event);
}

bool Stream::takesAll(const Node& node, SubBatch events) const {
  if (events.count == 1 || node.gated()) return false;
  const auto first = skipped_.begin() + events.first;
  const bool anyIsSkipped = std::count(first, first + events.count, true) > 0;
  return !anyIsSkipped && isGood(events.first + events.count - 1);
}

}  // namespace pixreco::detail
