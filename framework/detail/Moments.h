// The sums of a profile. They are integers, since a sum of floating-point numbers depends on the order of its terms.
#pragma once

#include <cmath>
#include <cstdint>

#include <pixreco/DataFormats/table/HostDevice.h>

namespace pixreco::detail {

/// A signed integer of several words, in two's complement.
template <int Words>
struct WideInteger {
  PIXRECO_INLINE void operator+=(const WideInteger& other) {
    std::uint64_t carry = 0;
    for (int i = 0; i < Words; ++i) {
      const std::uint64_t term = other.words[i] + carry;
      words[i] += term;
      const bool wrapped = term < carry || words[i] < term;
      carry = wrapped ? 1 : 0;
    }
  }

  WideInteger operator-() const {
    WideInteger negative{};
    for (int i = 0; i < Words; ++i) negative.words[i] = ~words[i];
    negative += WideInteger{{1}};
    return negative;
  }

  bool operator==(const WideInteger&) const = default;

  std::uint64_t words[Words];  ///< the least significant first
};

/// The sum of some values and the sum of their squares. Each value is first rounded to a whole number of steps. The
/// sums have room for more values than a job can have.
struct Moments {
  static constexpr double stepsPerUnit = 0x1p32;
  /// A value of this magnitude has more steps than 64 bits can hold.
  static constexpr double limit = 0x1p31;

  PIXRECO_INLINE static bool fits(double value) { return value > -limit && value < limit; }
  PIXRECO_INLINE static std::int64_t stepsIn(double value) { return llrint(value * stepsPerUnit); }

  /// The moments of one value.
  PIXRECO_INLINE static Moments of(std::int64_t steps) {
    const std::uint64_t signWord = steps < 0 ? ~std::uint64_t{0} : 0;
    const __int128_t square = __int128_t{steps} * steps;
    return {{{static_cast<std::uint64_t>(steps), signWord}},
            {{static_cast<std::uint64_t>(square), static_cast<std::uint64_t>(square >> 64), 0}}};
  }

  PIXRECO_INLINE void operator+=(const Moments& other) {
    sum += other.sum;
    squares += other.squares;
  }

  bool operator==(const Moments&) const = default;

  WideInteger<2> sum;
  WideInteger<3> squares;
};

}  // namespace pixreco::detail
