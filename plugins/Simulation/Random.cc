#include "Random.h"

#include <algorithm>
#include <vector>

namespace pixreco::simulation {

double Random::gamma(int terms) {
  double product = 1;
  for (int term = 0; term < terms; ++term) product *= uniform();
  return -std::log(product);
}

/// This is the Box-Muller method.
double Random::gauss() {
  const double radius = std::sqrt(2 * exponential());
  return radius * std::cos(azimuth());
}

/// Counts how many exponential waiting times fit into the mean.
std::uint32_t Random::poisson(double mean) {
  std::uint32_t count = 0;
  double timeLeft = mean - exponential();
  while (timeLeft > 0) {
    ++count;
    timeLeft -= exponential();
  }
  return count;
}

/// The method is that of Chambers, Mallows and Stuck, J. Am. Stat. Assoc. 71 (1976) 340.
double Random::landau() {
  const double angle = uniform(0, std::numbers::pi);
  const double weight = exponential();
  return -angle / std::tan(angle) - std::log(weight * std::sin(angle) / angle);
}

/// The values are the quantiles of a sample, which is the same in every job.
Tabulated::Tabulated(double (Random::*distribution)()) {
  constexpr std::size_t drawsPerValue = 32;
  Random random(0, 0);
  std::vector<double> sample(size * drawsPerValue);
  for (double& value : sample) value = (random.*distribution)();
  std::ranges::sort(sample);
  for (std::size_t i = 0; i < size; ++i) values_[i] = static_cast<float>(sample[i * drawsPerValue + drawsPerValue / 2]);
}

const Tabulated& Tabulated::gauss() {
  static const Tabulated table(&Random::gauss);
  return table;
}

const Tabulated& Tabulated::landau() {
  static const Tabulated table(&Random::landau);
  return table;
}

}  // namespace pixreco::simulation
