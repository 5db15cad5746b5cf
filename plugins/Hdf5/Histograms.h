#pragma once

#include <pixreco/framework/HistogramData.h>

#include "Library.h"

namespace pixreco::hdf5 {

/// Writes a group for each histogram, for people to read. We read the histograms from the analysers' state instead.
/// The tables' groups must exist already. This needs the Lock.
void writeHistograms(hid_t file, const std::vector<HistogramData>& histograms);

}  // namespace pixreco::hdf5
