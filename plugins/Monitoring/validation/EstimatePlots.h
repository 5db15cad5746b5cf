// The kinds of plot that the validation draws. Each gives a <figure>, or nothing if it would be empty.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "Estimates.h"
#include "Plot.h"

namespace pixreco::monitoring {

/// Points with error bars, one for each bin that has an estimate.
struct Curve {
  std::string name;  ///< For the legend. It may be empty.
  std::function<std::optional<Estimate>(std::uint32_t bin)> estimateIn;
};

/// Up to three curves over the same bins. The ends of `x` follow the points, and so does `y.high` if it is 0.
std::string curvePlot(const std::string& title, const Axis& bins, Range x, Range y, const std::vector<Curve>& curves);

/// A histogram of pulls, with the Gaussian that right errors would give.
std::string pullPlot(const std::string& title, const HistogramData& pulls);

}  // namespace pixreco::monitoring
