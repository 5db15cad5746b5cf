#pragma once

#include <string>

#include "Plot.h"

namespace pixreco::monitoring {

/// A profile, with a cross for each bin that has entries. It is as wide as the bin, and as high as the mean's error.
Plot profilePlot(std::string title, const std::string& yLabel, const HistogramData& profile);

}  // namespace pixreco::monitoring
