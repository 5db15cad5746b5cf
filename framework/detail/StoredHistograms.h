#pragma once

#include <filesystem>
#include <vector>

#include <pixreco/framework/HistogramData.h>

namespace pixreco::detail {

/// The histograms in an output of any format. Throws std::runtime_error, naming the file, if it cannot be read.
std::vector<HistogramData> storedHistogramsOf(const std::filesystem::path& output);

}  // namespace pixreco::detail
