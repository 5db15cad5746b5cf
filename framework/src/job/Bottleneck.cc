// Finds the step that limits a job. A job waits for one of three things: work that only one thread can do at a time,
// the threads together, or the GPU.
#include <fmt/format.h>

#include "Report.h"

namespace pixreco::detail {
namespace {

using StepTime = Outcome::StepTime;

/// What is busy for this share of the job's time counts as fully used.
constexpr double fullShare = 0.8;

/// The steps, and before them the source's search for the next event.
std::vector<StepTime> stepsWithReading(const Outcome& outcome) {
  std::vector<StepTime> steps = {
      {.name = "reading the input", .hostSeconds = outcome.sourceSeconds, .inTurnSeconds = outcome.sourceSeconds}};
  steps.insert(steps.end(), outcome.steps.begin(), outcome.steps.end());
  return steps;
}

double sumOver(const std::vector<StepTime>& steps, double StepTime::* seconds) {
  double sum = 0;
  for (const StepTime& step : steps) sum += step.*seconds;
  return sum;
}

std::optional<Bottleneck> slowestOf(const std::vector<StepTime>& steps, double StepTime::* seconds, const char* place) {
  const StepTime& slowest = *std::ranges::max_element(steps, {}, seconds);
  if (slowest.*seconds <= 0) return std::nullopt;
  const double percent = 100 * (slowest.*seconds) / sumOver(steps, seconds);
  return Bottleneck{slowest.name, fmt::format("takes {:.0f} % of the steps' time on the {}", percent, place)};
}

}  // namespace

std::optional<Bottleneck> findBottleneck(const Outcome& outcome) {
  if (outcome.events == 0 || outcome.seconds <= 0) return std::nullopt;
  const Setup& setup = outcome.setup;
  const double secondsPerEvent = static_cast<double>(setup.ranks) / outcome.eventsPerSecond();  // in each rank
  const std::vector<StepTime> steps = stepsWithReading(outcome);

  const StepTime& inTurn = *std::ranges::max_element(steps, {}, &StepTime::inTurnSeconds);
  const double inTurnShare = std::min(inTurn.inTurnSeconds / secondsPerEvent, 1.0);
  if (inTurnShare >= fullShare) {
    return Bottleneck{inTurn.name, fmt::format("runs on one thread at a time, and is busy for {:.0f} % of the job",
                                               100 * inTurnShare)};
  }
  const double threadsShare = sumOver(steps, &StepTime::hostSeconds) / (setup.threads * secondsPerEvent);
  const bool waitsForGpu = threadsShare < fullShare && sumOver(steps, &StepTime::gpuSeconds) > 0;
  if (waitsForGpu) return slowestOf(steps, &StepTime::gpuSeconds, "GPU");
  return slowestOf(steps, &StepTime::hostSeconds, "host");
}

}  // namespace pixreco::detail
