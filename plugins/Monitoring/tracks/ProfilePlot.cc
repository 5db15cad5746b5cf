#include "ProfilePlot.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace pixreco::monitoring {
namespace {

double errorOfMean(const HistogramData& profile, std::uint32_t bin) {
  return profile.standardDeviation(bin) / std::sqrt(static_cast<double>(profile.count(bin)));
}

/// It has room for 0 and for all the crosses.
Range rangeOfMeans(const std::string& label, const HistogramData& profile) {
  constexpr double margin = 1.15;
  Range range{label};
  for (std::uint32_t bin = 0; bin < profile.axes[0].bins(); ++bin) {
    if (profile.count(bin) == 0) continue;
    range.low = std::min(range.low, margin * (profile.mean(bin) - errorOfMean(profile, bin)));
    range.high = std::max(range.high, margin * (profile.mean(bin) + errorOfMean(profile, bin)));
  }
  if (range.high == range.low) range.high = 1;
  return range;
}

}  // namespace

Plot profilePlot(std::string title, const std::string& yLabel, const HistogramData& profile) {
  const std::string colour = "#1f62b0";
  const Axis& axis = profile.axes[0];
  const Range y = rangeOfMeans(yLabel, profile);
  Plot plot(std::move(title), {axis.title(), axis.low(), axis.high()}, y);

  // These make the bars of a cross about two screen pixels thick.
  const double halfWidth = 0.002 * (axis.high() - axis.low());
  const double halfHeight = 0.005 * (y.high - y.low);
  for (std::uint32_t bin = 0; bin < axis.bins(); ++bin) {
    if (profile.count(bin) == 0) continue;
    const double mean = profile.mean(bin);
    const double error = errorOfMean(profile, bin);
    const double centre = (axis.edge(bin) + axis.edge(bin + 1)) / 2;
    const std::string tip = fmt::format("{:.4g} ± {:.2g}, from {} entries", mean, error, profile.count(bin));
    plot.box({centre - halfWidth, mean - error}, {centre + halfWidth, mean + error}, colour);
    plot.box({axis.edge(bin), mean - halfHeight}, {axis.edge(bin + 1), mean + halfHeight}, colour, tip);
  }
  return plot;
}

}  // namespace pixreco::monitoring
