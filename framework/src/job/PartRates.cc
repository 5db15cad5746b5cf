// Estimates from the times of the steps how fast a part of the job would be if it had the machine to itself.
#include <algorithm>

#include "Report.h"

namespace pixreco::detail {

std::optional<PartRate> rateOfPart(const Outcome& outcome, const std::vector<std::string>& labels) {
  PartRate part;
  double hostSeconds = 0;
  double gpuSeconds = 0;
  for (const Outcome::StepTime& step : outcome.steps) {
    if (std::ranges::count(labels, step.name) == 0) continue;
    part.steps.push_back(step.name);
    // A GPU step's mean times include its waits for memory and for other streams, which are not its own cost.
    if (step.onGpu) {
      gpuSeconds += step.leastGpuSeconds;
    } else {
      hostSeconds += step.hostSeconds;
    }
  }

  // The threads work side by side, and so do the GPUs and the ranks. The slower of host and GPU sets the rate.
  const Setup& setup = outcome.setup;
  const double busyThreads = std::min(setup.threads, setup.streams);
  const double gpus = std::max(static_cast<double>(setup.devices.size()), 1.);
  const double secondsPerEvent = std::max(hostSeconds / busyThreads, gpuSeconds / gpus);
  if (outcome.events == 0 || secondsPerEvent <= 0) return std::nullopt;
  part.eventsPerSecond = setup.ranks / secondsPerEvent;
  return part;
}

}  // namespace pixreco::detail
