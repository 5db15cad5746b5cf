#pragma once

#include <cmath>
#include <stdexcept>

namespace pixreco {

/// A sum of floating-point numbers that is the same in any order, so that it can be a State.
///
///     State<ExactSum> sum{this};
///     event[sum] += x;         // in analyze
///     sum.merged().value();    // in endJob
///
/// It is a fixed-point number with 64 bits on either side of the point. What a term has below 2^-64 (5e-20) is cut
/// off, and the adding itself is exact. A term or a sum that is no finite number below 2^63 (9e18) is an error.
class ExactSum {
 public:
  ExactSum& operator+=(double term) {
    const bool fits = std::abs(term) < limit;  // It is false for a NaN too.
    if (!fits) throw std::overflow_error("an ExactSum takes only finite numbers below 9e18");
    return add(static_cast<Units>(term * unitsInOne));
  }

  ExactSum& operator+=(const ExactSum& other) { return add(other.units_); }

  /// The double that is nearest to the sum.
  double value() const { return static_cast<double>(units_) / unitsInOne; }

 private:
  using Units = __int128_t;
  static constexpr double unitsInOne = 0x1p64;
  static constexpr double limit = 0x1p63;

  ExactSum& add(Units more) {
    Units sum = 0;
    if (__builtin_add_overflow(units_, more, &sum)) throw std::overflow_error("an ExactSum has grown past 9e18");
    units_ = sum;
    return *this;
  }

  Units units_ = 0;
};

}  // namespace pixreco
