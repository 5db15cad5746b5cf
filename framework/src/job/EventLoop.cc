#include "EventLoop.h"

#include <sys/resource.h>

#include <ctime>

namespace pixreco::detail {
namespace {

double cpuSeconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

std::size_t peakHostBytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss * std::size_t{1024};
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
  double share = dispatcher_.sourceProgress();
  if (phase.end != UINT64_MAX)
    share = std::max(share, static_cast<double>(dispatcher_.position()) / static_cast<double>(phase.end));
  if (phase.seconds > 0) share = std::max(share, now.seconds / *phase.seconds);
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
    outcome.steps.push_back({.name = step.name,
                             .type = step.node != nullptr ? step.node->type->name : "",
                             .onGpu = step.enqueues(),
                             .hostSeconds = perEvent(sum.steps[i].host, outcome.events),
                             .gpuSeconds = perEvent(sum.steps[i].gpu, sum.gpuTimedEvents)});
  }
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
