#include "HistogramSet.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <stdexcept>

#include <pixreco/framework/Archive.h>

namespace pixreco::detail {
namespace {

/// A state without histograms begins with a small count, so it cannot begin with these letters.
constexpr std::string_view histogramMark = "pixhist1";

// Outputs hold these two as they are. Another layout needs another mark.

struct SavedAxis {
  void serialize(Archive& archive) { archive(title, bins, low, high, edges); }

  std::string title;
  std::uint32_t bins = 0;
  double low = 0, high = 0;
  std::vector<double> edges;  ///< empty if the bins are of equal width
};

struct SavedHistogram {
  void serialize(Archive& archive) { archive(name, title, axes, counts, moments, refused); }

  std::string name, title;
  std::vector<SavedAxis> axes;
  std::vector<std::uint64_t> counts;
  std::vector<Moments> moments;
  std::uint64_t refused = 0;
};

SavedHistogram savedFormOf(const HistogramData& histogram) {
  std::vector<SavedAxis> axes;
  for (const Axis& axis : histogram.axes) {
    axes.push_back({axis.title(), axis.bins(), axis.low(), axis.high()});
    if (!axis.isUniform()) axes.back().edges = axis.edges();
  }
  return {histogram.name, histogram.title, axes, histogram.counts, histogram.moments, histogram.refused};
}

HistogramData restoreHistogram(SavedHistogram saved) {
  const bool isProfile = !saved.moments.empty();
  const std::size_t mostAxes = isProfile ? 1 : 2;
  if (saved.axes.empty() || saved.axes.size() > mostAxes) throw std::invalid_argument("a wrong number of axes");
  std::vector<Axis> axes;
  for (const SavedAxis& axis : saved.axes)
    axes.push_back(axis.edges.empty() ? Axis(axis.bins, axis.low, axis.high, axis.title)
                                      : Axis::withEdges(axis.edges, axis.title));

  HistogramData histogram = emptyHistogram(saved.name, saved.title, axes, isProfile);
  if (saved.counts.size() != histogram.counts.size() || saved.moments.size() != histogram.moments.size())
    throw std::invalid_argument("the counts do not fit the axes");
  histogram.counts = std::move(saved.counts);
  histogram.moments = std::move(saved.moments);
  histogram.refused = saved.refused;
  return histogram;
}

/// The bytes of the histograms, and those that follow them.
std::pair<std::string_view, std::string_view> splitSavedState(std::string_view state) {
  if (!state.starts_with(histogramMark)) return {{}, state};
  state.remove_prefix(histogramMark.size());
  const auto bytes = Archive::load<std::uint64_t>(state);
  if (bytes > state.size()) throw std::runtime_error("the saved histograms are cut short");
  return {state.substr(0, bytes), state.substr(bytes)};
}

void checkSameNames(const HistogramSet& a, const HistogramSet& b) {
  for (const HistogramSet* set : {&a, &b}) {
    for (const HistogramData& histogram : *set) {
      if (findHistogram(a, histogram.name) != nullptr && findHistogram(b, histogram.name) != nullptr) continue;
      throw std::runtime_error(fmt::format("the histogram '{}' is there for only some of the events", histogram.name));
    }
  }
}

}  // namespace

HistogramData emptyHistogram(std::string name, std::string title, std::vector<Axis> axes, bool isProfile) {
  std::uint64_t bins = 1;
  std::uint64_t cells = 1;
  for (const Axis& axis : axes) {
    bins *= axis.bins();
    cells *= axis.bins() + 2;
  }
  if (bins > Axis::maxBins)
    throw std::invalid_argument(fmt::format("a histogram has at most {} bins, not {}", Axis::maxBins, bins));
  return {std::move(name), std::move(title), std::move(axes), std::vector<std::uint64_t>(cells),
          std::vector<Moments>(isProfile ? cells : 0)};
}

HistogramData emptyLike(const HistogramData& model) {
  return emptyHistogram(model.name, model.title, model.axes, model.isProfile());
}

const HistogramData* findHistogram(const HistogramSet& set, std::string_view name) {
  const auto found = std::ranges::lower_bound(set, name, std::less(), &HistogramData::name);
  return found != set.end() && found->name == name ? &*found : nullptr;
}

void addHistograms(HistogramSet& total, const HistogramSet& more) {
  if (more.empty()) return;
  if (total.empty()) {
    total = more;
    return;
  }
  checkSameNames(total, more);
  for (std::size_t i = 0; i < total.size(); ++i) total[i] += more[i];
}

void subtractHistograms(HistogramSet& total, const HistogramSet& earlier) {
  if (total.empty() || earlier.empty()) return;
  checkSameNames(total, earlier);
  for (std::size_t i = 0; i < total.size(); ++i) total[i] -= earlier[i];
}

std::string saveHistograms(const HistogramSet& set) {
  if (set.empty()) return "";
  std::vector<SavedHistogram> saved;
  for (const HistogramData& histogram : set) saved.push_back(savedFormOf(histogram));
  const std::string bytes = Archive::save(saved);
  return std::string(histogramMark) + Archive::save(std::uint64_t{bytes.size()}) + bytes;
}

HistogramSet loadHistograms(std::string_view state) {
  std::string_view bytes = splitSavedState(state).first;
  HistogramSet set;
  try {
    if (bytes.empty()) return set;
    for (SavedHistogram& saved : Archive::load<std::vector<SavedHistogram>>(bytes)) {
      if (!set.empty() && saved.name <= set.back().name) throw std::invalid_argument("the names are out of order");
      set.push_back(restoreHistogram(std::move(saved)));
    }
  } catch (const std::exception& error) {
    throw std::runtime_error(fmt::format("the saved histograms are damaged: {}", error.what()));
  }
  return set;
}

std::string_view withoutHistograms(std::string_view state) { return splitSavedState(state).second; }

}  // namespace pixreco::detail
