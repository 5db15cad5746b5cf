#pragma once

#include <string>

#include <pixreco/framework/HistogramData.h>

namespace pixreco::monitoring {

/// A map and a table of the FED errors, from a histogram with a bin for each FED id and error type. The result is
/// empty if the bins are.
std::string errorPlots(const HistogramData& byFedAndType);

}  // namespace pixreco::monitoring
