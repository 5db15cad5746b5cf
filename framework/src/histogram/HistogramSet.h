// The histograms of a job or an output, and the bytes in which they are saved.
//
// They travel at the front of the analysers' saved state. Every format stores that as it is, so every format can be
// resumed, merged and compared, even one that knows nothing of histograms.
//
//     | "pixhist1" | bytes that the histograms take | the histograms | the analysers' States |
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <pixreco/framework/HistogramData.h>

namespace pixreco::detail {

/// Sorted by name.
using HistogramSet = std::vector<HistogramData>;

/// Throws std::invalid_argument if the axes have too many bins together.
HistogramData emptyHistogram(std::string name, std::string title, std::vector<Axis> axes, bool isProfile);
HistogramData emptyLike(const HistogramData& model);

/// Null if there is none of that name.
const HistogramData* findHistogram(const HistogramSet& set, std::string_view name);

/// An empty set counts as zero. They throw std::runtime_error if two others differ in their names or axes.
void addHistograms(HistogramSet& total, const HistogramSet& more);
void subtractHistograms(HistogramSet& total, const HistogramSet& earlier);

/// The bytes to put in front of a saved state. There are none for an empty set.
std::string saveHistograms(const HistogramSet& set);

/// The histograms at the front of a saved state, if it has any. Throws std::runtime_error if they are damaged.
HistogramSet loadHistograms(std::string_view state);

/// The rest of the saved state.
std::string_view withoutHistograms(std::string_view state);

}  // namespace pixreco::detail
