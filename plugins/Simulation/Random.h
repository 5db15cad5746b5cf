#pragma once

#include <cmath>
#include <cstdint>
#include <numbers>
#include <random>

namespace pixreco::simulation {

/// The random numbers of one event. The standard fixes the engine's output but not the distributions', so those are
/// here, and an event does not depend on the standard library.
class Random {
 public:
  Random(std::uint64_t seed, std::uint64_t event) {
    std::seed_seq words{seed, seed >> 32, event, event >> 32};
    engine_.seed(words);
  }

  /// Never quite 0 or 1.
  double uniform() { return (static_cast<double>(engine_() >> 12) + 0.5) * 0x1p-52; }
  double uniform(double low, double high) { return low + (high - low) * uniform(); }
  double exponential() { return -std::log(uniform()); }

  double gauss() {
    const double radius = std::sqrt(2 * exponential());
    return radius * std::cos(uniform(0, 2 * std::numbers::pi));
  }

  /// Several times cheaper, but without tails: the sum of four uniform numbers.
  double roughGauss() {
    const std::uint64_t bits = engine_();
    const auto sum =
        static_cast<double>((bits & 0xFFFF) + (bits >> 16 & 0xFFFF) + (bits >> 32 & 0xFFFF) + (bits >> 48));
    return (sum / 0xFFFF - 2) * std::numbers::sqrt3;
  }

  std::uint32_t poisson(double mean) {
    std::uint32_t count = 0;
    for (; (mean -= exponential()) > 0;) ++count;
    return count;
  }

  /// Landau's lambda, most probably -0.22 (Chambers, Mallows and Stuck, J. Am. Stat. Assoc. 71 (1976) 340).
  double landau() {
    const double angle = uniform(0, std::numbers::pi);
    return -angle / std::tan(angle) - std::log(exponential() * std::sin(angle) / angle);
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace pixreco::simulation
