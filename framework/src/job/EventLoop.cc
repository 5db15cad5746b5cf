#include "EventLoop.h"

#include <ctime>
#include <fstream>

namespace pixreco::detail {
namespace {

double cpuSeconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

/// getrusage would not do, since its figure includes the memory of the program that started this one.
std::size_t peakHostBytes() {
  std::ifstream status("/proc/self/status");
  std::string word;
  while (status >> word) {
    if (word == "VmHWM:") break;
  }
  std::size_t kibibytes = 0;
  status >> kibibytes;
  return kibibytes * 1024;
}

/// The queue through which the streams write, if the step is an output that has one.
const WriteQueue* queueOfStep(const Step& step) {
  if (step.action != Step::Action::Write) return nullptr;
  const auto* output = dynamic_cast<const Outputs*>(step.node->module.get());
  return output != nullptr ? output->queue : nullptr;
}

double commitSecondsOf(const Step& step) {
  const WriteQueue* queue = queueOfStep(step);
  return queue != nullptr ? queue->commitSeconds() : 0;
}

double perEvent(double seconds, std::uint64_t events) { return events > 0 ? seconds / static_cast<double>(events) : 0; }

Source& sourceOf(const Graph& graph) { return static_cast<Source&>(*graph.nodes().front()->module); }

}  // namespace

Clock::time_point EventLoop::Phase::deadline() const {
  if (!seconds) return Clock::time_point::max();
  return began + std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(*seconds));
}

EventLoop::EventLoop(const Context& job)
    : job_(job),
      dispatcher_(sourceOf(job.graph), job.conditions, job.failure, job.options, job.setup, job.output.start()),
      scheduler_(job.graph, job.steps, job.options, job.setup, dispatcher_, job.failure) {}

Outcome EventLoop::run(const ProgressCallback& goOn) {
  const Options& options = job_.options;
  const Progress warmup = runPhase({.end = *options.warmup, .seconds = {}, .warmingUp = true}, goOn);
  for (const Step& step : job_.steps) commitSecondsInWarmup_.push_back(commitSecondsOf(step));
  warmupEvents_ = warmup.events;

  const double cpuBefore = cpuSeconds();
  const Progress timed =
      runPhase({.end = options.endPosition(), .seconds = *options.duration, .warmingUp = false}, goOn);

  Outcome outcome{job_.setup};
  outcome.cpuSeconds = cpuSeconds() - cpuBefore;
  outcome.warmupEvents = warmup.events;
  outcome.events = timed.events;
  outcome.seconds = timed.seconds;
  outcome.peakHostBytes = peakHostBytes();
  outcome.peakDeviceBytes = Buffer::peakDeviceBytes();
  addStepTimes(outcome);
  noteEnding();
  return outcome;
}

Progress EventLoop::runPhase(const Phase& phase, const ProgressCallback& goOn) {
  const auto showProgress = [&] {
    if (!goOn || dispatcher_.stopped()) return;
    if (!goOn(progressOf(phase))) dispatcher_.stop();
  };
  const auto hasMoreEvents = [&] {
    dispatcher_.open(phase.end, phase.deadline());
    return dispatcher_.isOpen() && !dispatcher_.inputHasEnded();
  };

  scheduler_.restartClock(phase.began);
  while (hasMoreEvents()) {
    const bool partIsFull = dispatcher_.position() >= job_.output.partEnd();
    if (partIsFull && !rollOver()) break;
    // The streams drain at the end of each part, so that the analysers' sums there belong to just the events so far.
    dispatcher_.open(std::min(phase.end, job_.output.partEnd()), phase.deadline());
    scheduler_.drain(showProgress);
    showProgress();
  }
  return progressOf(phase);
}

/// The job ends with its input, its last event or its time, so the share that is done is the largest of the three.
Progress EventLoop::progressOf(const Phase& phase) const {
  Progress now{scheduler_.eventsDone(), secondsSince(phase.began), {}, phase.warmingUp};
  double share = dispatcher_.sourceProgress();  // It is negative if the input has no end.
  if (phase.end > 0 && phase.end != UINT64_MAX)
    share = std::max(share, static_cast<double>(dispatcher_.position()) / static_cast<double>(phase.end));
  if (phase.seconds && *phase.seconds > 0) share = std::max(share, now.seconds / *phase.seconds);
  if (share >= 0) now.share = std::min(share, 1.0);
  return now;
}

/// Returns false if that has failed.
bool EventLoop::rollOver() {
  try {
    job_.output.rollOver(dispatcher_.position(), totals());
    return true;
  } catch (...) {
    job_.failure.record(dispatcher_.position(), currentError());
    return false;
  }
}

Totals EventLoop::totals() const {
  Totals sum = job_.earlierTotals;
  for (const Stream& stream : scheduler_.streams()) sum += stream.totals();
  sum.events += warmupEvents_ + scheduler_.eventsDone();
  const std::vector<std::uint64_t> rows = scheduler_.rowTotals();
  for (std::size_t product = 0; product < rows.size(); ++product)
    sum.rows[job_.graph.products()[product].name] += rows[product];
  return sum;
}

void EventLoop::addStepTimes(Outcome& outcome) const {
  Statistics sum;
  for (const Stream& stream : scheduler_.streams()) {
    sum.merge(stream.statistics());
    outcome.spans.push_back(stream.statistics().spans);
  }
  for (std::size_t i = 0; i < job_.steps.size(); ++i) {
    const Step& step = job_.steps[i];
    double inTurn = step.action == Step::Action::Write ? sum.steps[i].host : 0;
    if (queueOfStep(step) != nullptr) inTurn = commitSecondsOf(step) - commitSecondsInWarmup_[i];
    outcome.steps.push_back({.name = step.name,
                             .type = step.node != nullptr ? step.node->type->name : "",
                             .onGpu = step.enqueues(),
                             .hostSeconds = perEvent(sum.steps[i].host, outcome.events),
                             .gpuSeconds = perEvent(sum.steps[i].gpu, sum.gpuTimedEvents),
                             .leastGpuSeconds = sum.steps[i].gpu > 0 ? sum.steps[i].leastGpu : 0,
                             .inTurnSeconds = perEvent(inTurn, outcome.events)});
  }
  outcome.sourceSeconds = perEvent(sum.sourceSeconds, outcome.events);
  outcome.writerWaitSeconds = perEvent(sum.writerWaitSeconds, outcome.events);
  outcome.latencies = sum.latencies;
  outcome.reruns = sum.reruns;
}

void EventLoop::noteEnding() {
  const std::uint64_t givenOut = dispatcher_.position();
  const bool allGivenOut = givenOut >= job_.options.endPosition() || dispatcher_.inputHasEnded();
  const std::uint64_t failedAt = job_.failure.position();
  ending_.position = std::min(givenOut, failedAt);
  ending_.finished = allGivenOut && failedAt == UINT64_MAX;
  // The analysers may have seen events that were given out after the one that failed.
  ending_.resumable = failedAt >= givenOut;
  if (dispatcher_.stopped() && !allGivenOut)
    job_.failure.recordEarlyEnd("the job was stopped before the end of its input");
}

}  // namespace pixreco::detail
