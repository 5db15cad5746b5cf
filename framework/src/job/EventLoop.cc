// The part of a job that takes the events through the scheduler.
#include <sys/resource.h>

#include <ctime>

#include "Job.h"
#include "scheduler/Scheduler.h"

namespace pixreco::detail {
namespace {

double cpuSeconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

std::size_t peakHostBytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss * std::size_t{1024};
}

void addTimes(Outcome& outcome, const std::vector<Step>& steps, const std::deque<Stream>& streams) {
  Statistics sum;
  for (const Stream& stream : streams) {
    sum.merge(stream.statistics());
    outcome.spans.push_back(stream.statistics().spans);
  }
  const auto each = [](double seconds, std::uint64_t events) {
    return events > 0 ? seconds / static_cast<double>(events) : 0;
  };
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const Step& step = steps[i];
    outcome.steps.push_back({step.name, step.node != nullptr ? step.node->type->name : "", step.enqueues(),
                             each(sum.steps[i].host, outcome.events), each(sum.steps[i].gpu, sum.gpuTimedEvents)});
  }
  outcome.latencies = sum.latencies;
  outcome.reruns = sum.reruns;
}

Totals plusStreams(Totals totals, const Scheduler& scheduler) {
  for (const Stream& stream : scheduler.streams()) totals += stream.totals();
  return totals;
}

}  // namespace

/// The warm-up, or the timed events.
struct Job::Stretch {
  Progress progress(const Scheduler& scheduler, const EventDispatcher& dispatcher) const {
    Progress now{scheduler.eventsDone(), secondsSince(began), {}, warmingUp};
    double share = dispatcher.sourceProgress();
    if (end != UINT64_MAX)
      share = std::max(share, static_cast<double>(dispatcher.position()) / static_cast<double>(end));
    if (seconds > 0) share = std::max(share, now.seconds / *seconds);
    if (share >= 0) now.share = std::min(share, 1.0);
    return now;
  }

  Clock::time_point deadline() const {
    if (!seconds) return Clock::time_point::max();
    return began + std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(*seconds));
  }

  std::uint64_t end;  ///< a position
  std::optional<double> seconds;
  bool warmingUp;
  Clock::time_point began = Clock::now();
};

Progress Job::processStretch(Scheduler& scheduler, EventDispatcher& dispatcher, const Stretch& stretch,
                             const Monitor& monitor) {
  const auto watch = [&] {
    if (monitor && !dispatcher.stopped() && !monitor(stretch.progress(scheduler, dispatcher))) dispatcher.stop();
  };
  const auto partEnd = [&] { return *options_.rollover ? output_->partEnd() : UINT64_MAX; };
  scheduler.restartClock(stretch.began);
  // The streams drain at the end of each part, so that the analysers' state there belongs to just its events.
  for (dispatcher.open(stretch.end, stretch.deadline()); dispatcher.isOpen() && !dispatcher.inputHasEnded(); watch()) {
    if (dispatcher.position() >= partEnd()) {
      ending_ = {dispatcher.position(), false, true};
      try {
        closePart(plusStreams(totals_, scheduler), true);
        output_->openNext();
      } catch (...) {
        failure_.record(dispatcher.position(), currentError());
        output_.reset();
        break;
      }
    }
    dispatcher.open(std::min(stretch.end, partEnd()), stretch.deadline());
    scheduler.drain(watch);
    dispatcher.open(stretch.end, stretch.deadline());
  }
  return stretch.progress(scheduler, dispatcher);
}

Outcome Job::process(const Monitor& monitor) {
  Outcome outcome{setup_};
  EventDispatcher dispatcher(static_cast<Source&>(*graph_->nodes().front()->module), *conditions_, failure_, options_,
                             setup_, output_ ? output_->start() : 0);
  Scheduler scheduler(*graph_, steps_, options_, setup_, dispatcher, failure_);
  outcome.startupSeconds = secondsSince(created_);
  const std::uint64_t end = options_.endPosition();
  outcome.warmupEvents = processStretch(scheduler, dispatcher, {*options_.warmup, {}, true}, monitor).events;

  const double cpuBefore = cpuSeconds();
  const Progress timed = processStretch(scheduler, dispatcher, {end, *options_.duration, false}, monitor);
  outcome.cpuSeconds = cpuSeconds() - cpuBefore;
  outcome.events = timed.events;
  outcome.seconds = timed.seconds;
  outcome.peakHostBytes = peakHostBytes();
  outcome.peakDeviceBytes = Buffer::peakDeviceBytes();
  addTimes(outcome, steps_, scheduler.streams());

  totals_ = plusStreams(totals_, scheduler);
  const bool allDone = dispatcher.position() >= end || dispatcher.inputHasEnded();
  ending_.resumable = failure_.position() >= dispatcher.position();
  ending_.position = ending_.resumable ? dispatcher.position() : failure_.position();
  ending_.finished = allDone && failure_.position() == UINT64_MAX;
  if (dispatcher.stopped() && !allDone) failure_.recordEarlyEnd("the job was stopped before the end of its input");
  return outcome;
}

}  // namespace pixreco::detail
