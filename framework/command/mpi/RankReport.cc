#include "RankReport.h"

#include <fmt/format.h>

namespace pixreco::command {

using detail::Outcome;

RankReport RankReport::of(detail::Job& job, const Outcome& outcome) {
  return {outcome, job.ending(), job.failure().messageAt(), job.failure().message().value_or(""), job.savedState()};
}

void RankReport::addTo(detail::Job& job, Outcome& sum, int rank) const {
  const std::uint64_t events = sum.events + outcome.events;
  const double weight = events > 0 ? static_cast<double>(outcome.events) / static_cast<double>(events) : 0;
  for (Outcome::StepTime& step : sum.steps) {
    const auto same = std::ranges::find(outcome.steps, step.name, &Outcome::StepTime::name);
    if (same == outcome.steps.end()) continue;
    step.hostSeconds += weight * (same->hostSeconds - step.hostSeconds);
    step.gpuSeconds += weight * (same->gpuSeconds - step.gpuSeconds);
  }
  sum.events = events;
  sum.warmupEvents += outcome.warmupEvents;
  sum.reruns += outcome.reruns;
  sum.seconds = std::max(sum.seconds, outcome.seconds);
  sum.cpuSeconds += outcome.cpuSeconds;
  sum.peakHostBytes += outcome.peakHostBytes;
  sum.peakDeviceBytes += outcome.peakDeviceBytes;
  sum.latencies.merge(outcome.latencies);

  job.addState(state);
  if (!error.empty()) job.failure().record(failedAt, fmt::format("rank {}: {}", rank, error));
  detail::Ending& all = job.ending();
  all = {std::min(all.position, ending.position), all.finished && ending.finished,
         all.resumable && ending.resumable && all.position == ending.position};
}

}  // namespace pixreco::command
