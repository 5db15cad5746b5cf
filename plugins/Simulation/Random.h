#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numbers>
#include <utility>

namespace pixreco::simulation {

/// The random numbers of one event. The engine is SplitMix64, which scrambles a counter (Steele, Lea and Flood, Fast
/// splittable pseudorandom number generators, OOPSLA 2014).
///
/// The distributions are written out here, so that an event does not depend on the standard library. For the same
/// reason, draw at most one number in a statement: compilers differ in the order in which they evaluate arguments.
class Random {
 public:
  Random(std::uint64_t seed, std::uint64_t event) : counter_(scrambled(scrambled(seed + counterStep) + event)) {}

  std::uint64_t bits() {
    counter_ += counterStep;
    return scrambled(counter_);
  }

  /// A number between 0 and 1 that is never quite either, so that its logarithm is finite.
  double uniform() {
    constexpr int keptBits = 52;
    constexpr double step = 1.0 / (1ULL << keptBits);
    return (static_cast<double>(bits() >> (64 - keptBits)) + 0.5) * step;
  }

  double uniform(double low, double high) { return low + (high - low) * uniform(); }
  double azimuth() { return uniform(-std::numbers::pi, std::numbers::pi); }

  /// A whole number from 0 to limit - 1.
  std::size_t below(std::size_t limit) { return static_cast<std::size_t>(uniform() * static_cast<double>(limit)); }

  /// The mean is 1.
  double exponential() { return -std::log(uniform()); }

  /// The sum of a few exponential numbers. It is distributed as x^(terms - 1) exp(-x).
  double gamma(int terms);
  /// The mean is 0 and the width is 1.
  double gauss();
  std::uint32_t poisson(double mean);
  /// Landau's lambda, whose most probable value is -0.22.
  double landau();

 private:
  static constexpr std::uint64_t counterStep = 0x9E37'79B9'7F4A'7C15;

  static std::uint64_t scrambled(std::uint64_t value) {
    value = (value ^ (value >> 30)) * 0xBF58'476D'1CE4'E5B9;
    value = (value ^ (value >> 27)) * 0x94D0'49BB'1331'11EB;
    return value ^ (value >> 31);
  }

  std::uint64_t counter_;
};

/// A distribution as a table of equally likely values. A draw needs no logarithm or sine, so it is many times faster
/// than one of Random's. The tails end where one value in 4000 lies beyond, which for a Gaussian is at 3.5 widths.
class Tabulated {
 public:
  static const Tabulated& gauss();
  static const Tabulated& landau();

  float draw(Random& random) const { return values_[random.bits() % size]; }

  std::pair<float, float> drawTwo(Random& random) const {
    const std::uint64_t bits = random.bits();
    return {values_[bits % size], values_[bits / size % size]};
  }

 private:
  static constexpr std::size_t size = 2048;

  explicit Tabulated(double (Random::*distribution)());

  std::array<float, size> values_;
};

}  // namespace pixreco::simulation
