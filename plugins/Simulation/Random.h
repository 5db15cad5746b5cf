#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numbers>
#include <random>

namespace pixreco::simulation {

/// The random numbers of one event.
///
/// The C++ standard fixes what an engine gives, but not what its distributions make of it. They are written out here,
/// so that an event does not depend on the standard library. For the same reason, draw at most one number in a
/// statement: compilers differ in the order in which they evaluate arguments.
class Random {
 public:
  Random(std::uint64_t seed, std::uint64_t event) {
    // A seed_seq uses only the low 32 bits of each word.
    std::seed_seq words{seed, seed >> 32, event, event >> 32};
    engine_.seed(words);
  }

  /// A number between 0 and 1 that is never quite either, so that its logarithm is finite.
  double uniform() {
    constexpr int keptBits = 52;
    constexpr double step = 1.0 / (1ULL << keptBits);
    const std::uint64_t bits = engine_() >> (64 - keptBits);
    return (static_cast<double>(bits) + 0.5) * step;
  }

  double uniform(double low, double high) { return low + (high - low) * uniform(); }

  /// A whole number from 0 to limit - 1.
  std::size_t below(std::size_t limit) { return static_cast<std::size_t>(uniform() * static_cast<double>(limit)); }

  /// The mean is 1.
  double exponential() { return -std::log(uniform()); }

  /// The mean is 0 and the width is 1. This is the Box-Muller method.
  double gauss() {
    const double radius = std::sqrt(2 * exponential());
    const double angle = uniform(0, 2 * std::numbers::pi);
    return radius * std::cos(angle);
  }

  /// Like gauss(), but several times cheaper and without tails. It is the sum of four uniform numbers of 16 bits,
  /// which has the mean 2 and the variance 1/3 before it is shifted and scaled.
  double roughGauss() {
    constexpr std::uint64_t largest = 0xFFFF;
    const std::uint64_t bits = engine_();
    const std::uint64_t sum = (bits & largest) + ((bits >> 16) & largest) + ((bits >> 32) & largest) + (bits >> 48);
    return (static_cast<double>(sum) / largest - 2) * std::numbers::sqrt3;
  }

  /// Counts how many exponential waiting times fit into the mean.
  std::uint32_t poisson(double mean) {
    std::uint32_t count = 0;
    double timeLeft = mean - exponential();
    while (timeLeft > 0) {
      ++count;
      timeLeft -= exponential();
    }
    return count;
  }

  /// Landau's lambda, whose most probable value is -0.22 (Chambers, Mallows and Stuck, J. Am. Stat. Assoc. 71 (1976)
  /// 340).
  double landau() {
    const double angle = uniform(0, std::numbers::pi);
    const double weight = exponential();
    return -angle / std::tan(angle) - std::log(weight * std::sin(angle) / angle);
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace pixreco::simulation
