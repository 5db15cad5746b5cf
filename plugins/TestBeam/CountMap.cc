#include "CountMap.h"

#include <algorithm>
#include <numeric>
#include <stdexcept>

#include <pixreco/conditions/Geometry.h>

namespace pixreco::testBeam {
namespace {

/// The bins along one side of a drawing.
struct Binning {
  /// `totals` has the entries in each cell along that side.
  Binning(const std::vector<std::uint64_t>& totals, std::uint32_t mostBins) : end(totals.size()) {
    while (end > 1 && totals[end - 1] == 0) --end;
    while (first + 1 < end && totals[first] == 0) ++first;
    cellsInBin = (end - first + mostBins - 1) / mostBins;
    bins = (end - first + cellsInBin - 1) / cellsInBin;
  }

  Axis axis(const CountMap::Scale& scale) const {
    const double low = scale.low + first * scale.step;
    return {bins, low, low + bins * cellsInBin * scale.step, scale.title};
  }

  std::uint32_t first = 0, end;
  std::uint32_t cellsInBin, bins;
};

}  // namespace

void CountMap::operator+=(const CountMap& other) {
  if (other.counts_.empty()) return;
  if (counts_.empty()) {
    *this = other;
    return;
  }
  if (other.width_ != width_ || other.height_ != height_) throw std::runtime_error("the maps have different sizes");
  for (std::size_t cell = 0; cell < counts_.size(); ++cell)
    counts_[cell] += std::min(other.counts_[cell], UINT32_MAX - counts_[cell]);
}

/// Only the cells with entries are saved, so that a short job has a small output.
void CountMap::serialize(Archive& archive) {
  const bool isLoading = counts_.empty();
  std::vector<std::uint32_t> cellsAndCounts;
  for (std::uint32_t cell = 0; cell < counts_.size(); ++cell) {
    if (counts_[cell] == 0) continue;
    cellsAndCounts.push_back(cell);
    cellsAndCounts.push_back(counts_[cell]);
  }
  archive(width_, height_, cellsAndCounts);
  if (!isLoading) return;

  constexpr const char* damaged = "a saved map is damaged";
  if (width_ > Geometry::maxPixels || height_ > Geometry::maxPixels) throw std::runtime_error(damaged);
  counts_.resize(std::size_t{width_} * height_);
  for (std::size_t i = 0; i + 1 < cellsAndCounts.size(); i += 2) {
    if (cellsAndCounts[i] >= counts_.size()) throw std::runtime_error(damaged);
    counts_[cellsAndCounts[i]] = cellsAndCounts[i + 1];
  }
}

std::uint64_t CountMap::entries() const { return std::accumulate(counts_.begin(), counts_.end(), std::uint64_t{0}); }

HistogramData CountMap::fitted(const Scale& x, const Scale& y, std::uint32_t mostBins) const {
  std::vector<std::uint64_t> alongX(width_);
  std::vector<std::uint64_t> alongY(height_);
  for (std::size_t i = 0; i < width_; ++i) {
    for (std::size_t j = 0; j < height_; ++j) {
      alongX[i] += counts_[i * height_ + j];
      alongY[j] += counts_[i * height_ + j];
    }
  }
  const Binning across(alongX, mostBins);
  const Binning up(alongY, mostBins);

  HistogramData histogram;
  histogram.axes = {across.axis(x), up.axis(y)};
  histogram.counts.resize(std::size_t{across.bins + 2} * (up.bins + 2));
  for (std::uint32_t i = across.first; i < across.end; ++i) {
    const std::uint32_t xCell = (i - across.first) / across.cellsInBin + 1;
    for (std::uint32_t j = up.first; j < up.end; ++j) {
      const std::uint32_t yCell = (j - up.first) / up.cellsInBin + 1;
      histogram.counts[xCell * (up.bins + 2) + yCell] += counts_[i * height_ + j];
    }
  }
  return histogram;
}

}  // namespace pixreco::testBeam
