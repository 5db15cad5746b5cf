// The figures that the validation takes from its histograms.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include <pixreco/framework/HistogramData.h>

namespace pixreco::monitoring {

/// A value, and the ends of its interval of one standard deviation.
struct Estimate {
  double value, low, high;
};

/// The share of `all` that `some` are, with Wilson's interval. There is none if `all` is 0.
std::optional<Estimate> shareOf(double some, double all);

/// The mean of a profile whose values are 0 or 1: in one bin, or over all entries.
std::optional<Estimate> rateIn(const HistogramData& profile, std::uint32_t bin);
std::optional<Estimate> rateOf(const HistogramData& profile);

/// The counts along a histogram's last axis. It refers to the histogram.
class Distribution {
 public:
  /// Of a histogram with one axis.
  explicit Distribution(const HistogramData& histogram) : axis_(&histogram.axes.back()), cells_(histogram.counts) {}
  /// Of one bin of the first of two axes.
  Distribution(const HistogramData& histogram, std::uint32_t bin);

  // These give nothing if there are too few entries, or if too many lie outside the axis.

  std::optional<double> median() const { return quantile(0.5); }
  /// Half of the interval that holds the middle 68 % of the entries. For a Gaussian that is its standard deviation,
  /// and a few far entries do not change it.
  std::optional<Estimate> width() const;
  /// For entries that are the logarithms of sizes: the size that 68 % of them stay below.
  std::optional<Estimate> resolution() const;

 private:
  double entries() const;
  std::optional<double> quantile(double share) const;
  Estimate withError(double width) const;

  const Axis* axis_;
  std::span<const std::uint64_t> cells_;  // With the underflow and the overflow.
};

}  // namespace pixreco::monitoring
