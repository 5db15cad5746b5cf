#include "RankReport.h"

#include <fmt/format.h>

namespace pixreco::command {
namespace {

using detail::Outcome;

/// Times for each event become the mean over the events of both.
void averageTimes(Outcome& sum, const Outcome& other) {
  const std::uint64_t events = sum.events + other.events;
  if (events == 0) return;
  const double weight = static_cast<double>(other.events) / static_cast<double>(events);
  const auto average = [&](double& mean, double value) { mean += weight * (value - mean); };
  for (Outcome::StepTime& step : sum.steps) {
    const auto same = std::ranges::find(other.steps, step.name, &Outcome::StepTime::name);
    if (same == other.steps.end()) continue;
    average(step.hostSeconds, same->hostSeconds);
    average(step.gpuSeconds, same->gpuSeconds);
    average(step.inTurnSeconds, same->inTurnSeconds);
  }
  average(sum.sourceSeconds, other.sourceSeconds);
  average(sum.writerWaitSeconds, other.writerWaitSeconds);
}

void addOutcome(Outcome& sum, const Outcome& other) {
  averageTimes(sum, other);
  sum.events += other.events;
  sum.warmupEvents += other.warmupEvents;
  sum.reruns += other.reruns;
  sum.seconds = std::max(sum.seconds, other.seconds);
  sum.cpuSeconds += other.cpuSeconds;
  sum.peakHostBytes += other.peakHostBytes;
  sum.peakDeviceBytes += other.peakDeviceBytes;
  sum.latencies.merge(other.latencies);
  sum.outputs.insert(sum.outputs.end(), other.outputs.begin(), other.outputs.end());
}

/// The job has got as far as its slowest rank. The sums belong to just those events only if all ranks ended there.
detail::Ending commonEnding(detail::Ending a, detail::Ending b) {
  return {.position = std::min(a.position, b.position),
          .finished = a.finished && b.finished,
          .resumable = a.resumable && b.resumable && a.position == b.position};
}

}  // namespace

RankReport RankReport::of(detail::Job& job, const Outcome& outcome) {
  return {outcome, job.ending(), job.failure().messageAt(), job.failure().message().value_or(""), job.savedSums()};
}

void RankReport::addTo(detail::Job& job, Outcome& sum, int rank) const {
  addOutcome(sum, outcome);
  job.addSums(sums);
  if (!error.empty()) job.failure().record(failedAt, fmt::format("rank {}: {}", rank, error));
  job.ending() = commonEnding(job.ending(), ending);
}

}  // namespace pixreco::command
