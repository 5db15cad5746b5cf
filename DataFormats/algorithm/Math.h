// Functions that give the same bits on the CPU and the GPU, which those of the two standard libraries do not. They
// use only the operations that IEEE 754 rounds exactly, and have no branches, so that loops around them vectorise.
#pragma once

#include <bit>
#include <concepts>
#include <cstdint>
#include <limits>
#include <numbers>

#include <pixreco/DataFormats/table/HostDevice.h>

namespace pixreco::math {

constexpr float infinity = std::numeric_limits<float>::infinity();
constexpr float pi = std::numbers::pi_v<float>;

/// Gives `condition ? yes : no` for 32-bit values. GCC merges related conditionals into branches, and then cannot
/// vectorise the loop around them, so the host uses a mask.
template <class T>
PIXRECO_INLINE T select(bool condition, T yes, T no) {
#ifdef __CUDA_ARCH__
  return condition ? yes : no;
#else
  const std::uint32_t mask = -std::uint32_t{condition};
  return std::bit_cast<T>((std::bit_cast<std::uint32_t>(yes) & mask) | (std::bit_cast<std::uint32_t>(no) & ~mask));
#endif
}

/// Whether all conditions hold. Unlike `&&` it looks at every one, and so needs no branch.
template <std::same_as<bool>... Conditions>
PIXRECO_INLINE bool allOf(Conditions... conditions) {
  return (conditions & ...);
}

/// Whether any condition holds, again without a branch.
template <std::same_as<bool>... Conditions>
PIXRECO_INLINE bool anyOf(Conditions... conditions) {
  return (conditions | ...);
}

PIXRECO_INLINE float square(float x) { return x * x; }
PIXRECO_INLINE float abs(float x) { return __builtin_fabsf(x); }
PIXRECO_INLINE float sqrt(float x) { return __builtin_sqrtf(x); }
PIXRECO_INLINE float trunc(float x) { return __builtin_truncf(x); }
PIXRECO_INLINE float withSignOf(float magnitude, float sign) { return __builtin_copysignf(magnitude, sign); }
PIXRECO_INLINE bool isFinite(float x) { return abs(x) < infinity; }

namespace detail {

/// The Taylor series of atan(t), which reaches single precision for |t| up to tan(pi / 8).
PIXRECO_INLINE float atanSeries(float t) {
  const float s = t * t;
  const float tail = 1.F / 11 - s * (1.F / 13 - s * (1.F / 15 - s * (1.F / 17)));
  return t - t * s * (1.F / 3 - s * (1.F / 5 - s * (1.F / 7 - s * (1.F / 9 - s * tail))));
}

/// log(1 + u) for u from -0.3 to 0.42, as the Taylor series of 2 atanh(t) with t = u / (2 + u).
PIXRECO_INLINE float logOfOnePlus(float u) {
  const float t = u / (2 + u);
  const float s = t * t;
  return 2 * (t + t * s * (1.F / 3 + s * (1.F / 5 + s * (1.F / 7 + s * (1.F / 9)))));
}

}  // namespace detail

/// The angle of the point (x, y), from -pi to pi, with a relative error below 4e-7. It is 0 at the origin.
PIXRECO_INLINE float atan2(float y, float x) {
  constexpr float tanOfEighthPi = 0.41421356F;
  const bool steep = abs(y) > abs(x);
  const float smaller = select(steep, abs(x), abs(y));
  const float larger = select(steep, abs(y), abs(x));

  // Near the diagonal the series converges slowly, so the angle is measured from the diagonal there.
  const bool nearDiagonal = smaller > tanOfEighthPi * larger;
  const float opposite = select(nearDiagonal, smaller - larger, smaller);
  const float adjacent = select(nearDiagonal, smaller + larger, larger);
  const float tangent = opposite / select(adjacent == 0, 1.F, adjacent);
  const float inOctant = select(nearDiagonal, pi / 4, 0.F) + detail::atanSeries(tangent);

  const float inQuadrant = select(steep, pi / 2 - inOctant, inOctant);
  return withSignOf(select(x < 0, pi - inQuadrant, inQuadrant), y);
}

/// The natural logarithm, with a relative error below 4e-7.
PIXRECO_INLINE float log(float x) {
  constexpr int mantissaBits = 23, exponentBias = 127;
  constexpr std::uint32_t mantissaMask = (1U << mantissaBits) - 1;

  // Write x as mantissa * 2^exponent. A subnormal number must first be scaled up.
  const bool subnormal = x < std::numeric_limits<float>::min();
  const auto bits = std::bit_cast<std::uint32_t>(select(subnormal, x * (1 << mantissaBits), x));
  const int exponent = static_cast<int>(bits >> mantissaBits) - exponentBias - select(subnormal, mantissaBits, 0);
  const auto mantissa = std::bit_cast<float>((bits & mantissaMask) | (exponentBias << mantissaBits));

  // The series needs a mantissa close to 1, so one above the square root of 2 is halved.
  const bool halved = mantissa > std::numbers::sqrt2_v<float>;
  const float powers = static_cast<float>(exponent + select(halved, 1, 0));
  const float nearOne = select(halved, mantissa / 2, mantissa);
  const float ordinary = powers * std::numbers::ln2_v<float> + detail::logOfOnePlus(nearOne - 1);

  const float ofPositive = select(x == infinity, infinity, ordinary);
  const float ofOthers = select(x == 0, -infinity, std::numeric_limits<float>::quiet_NaN());
  return select(x > 0, ofPositive, ofOthers);
}

/// The inverse of sinh for |x| below 1e18, with a relative error below 6e-7.
PIXRECO_INLINE float asinh(float x) {
  // asinh(a) = log(1 + u). Adding 1 would lose the digits of a small u, so that goes to the series directly.
  const float a = abs(x);
  const float u = a + a * (a / (1 + sqrt(1 + a * a)));
  return withSignOf(select(u < 0.4F, detail::logOfOnePlus(u), log(1 + u)), x);
}

}  // namespace pixreco::math
