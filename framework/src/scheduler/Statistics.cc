#include "Statistics.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace pixreco::detail {
namespace {

// Bin n begins at shortest * exp(n * logWidth) seconds.
constexpr double shortest = 1e-7;
constexpr double logWidth = 0.02;

}  // namespace

void Latencies::add(double seconds) {
  const auto bin = static_cast<std::size_t>(std::log(std::max(seconds / shortest, 1.0)) / logWidth);
  ++bins_[std::min(bin, bins_.size() - 1)];
}

void Latencies::merge(const Latencies& other) {
  std::ranges::transform(bins_, other.bins_, bins_.begin(), std::plus());
}

double Latencies::quantile(double share) const {
  auto below = bins_;
  std::partial_sum(below.begin(), below.end(), below.begin());
  if (below.back() == 0) return 0;
  const auto rank = static_cast<std::uint64_t>(std::ceil(share * static_cast<double>(below.back())));
  const auto bin = std::ranges::lower_bound(below, std::max<std::uint64_t>(rank, 1)) - below.begin();
  return shortest * std::exp((static_cast<double>(bin) + 0.5) * logWidth);
}

void Statistics::merge(const Statistics& other) {
  steps.resize(other.steps.size());
  for (std::size_t i = 0; i < steps.size(); ++i) {
    steps[i].host += other.steps[i].host;
    steps[i].gpu += other.steps[i].gpu;
    steps[i].leastGpu = std::min(steps[i].leastGpu, other.steps[i].leastGpu);
  }
  gpuTimedEvents += other.gpuTimedEvents;
  reruns += other.reruns;
  sourceSeconds += other.sourceSeconds;
  writerWaitSeconds += other.writerWaitSeconds;
  latencies.merge(other.latencies);
}

}  // namespace pixreco::detail
