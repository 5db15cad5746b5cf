#pragma once

#include <string>
#include <vector>

#include "HistogramSet.h"

namespace pixreco::detail {

/// A line for each histogram that differs, or that only one of two outputs has. The lines call the outputs by the
/// names given.
std::vector<std::string> histogramDifferences(const HistogramSet& a, const std::string& nameOfA, const HistogramSet& b,
                                              const std::string& nameOfB);

}  // namespace pixreco::detail
