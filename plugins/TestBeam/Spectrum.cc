#include "Spectrum.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace pixreco::testBeam {
namespace {

constexpr std::uint32_t cellsInDoubling = 128;

/// A value keeps its eight highest bits, as a floating-point number would.
std::uint32_t cellOf(std::uint32_t value) {
  const std::uint32_t droppedBits = std::bit_width(value / (2 * cellsInDoubling));
  return droppedBits * cellsInDoubling + (value >> droppedBits);
}

std::uint64_t lowestValueOf(std::uint32_t cell) {
  const std::uint32_t droppedBits = std::max(cell / cellsInDoubling, 1U) - 1;
  return std::uint64_t{cell - droppedBits * cellsInDoubling} << droppedBits;
}

}  // namespace

void Spectrum::add(std::uint32_t value) {
  const std::uint32_t cell = cellOf(value);
  if (cell >= counts_.size()) counts_.resize(cell + 1);
  ++counts_[cell];
  sum_ += value;
}

void Spectrum::operator+=(const Spectrum& other) {
  counts_.resize(std::max(counts_.size(), other.counts_.size()));
  for (std::size_t cell = 0; cell < other.counts_.size(); ++cell) counts_[cell] += other.counts_[cell];
  sum_ += other.sum_;
}

std::uint64_t Spectrum::entries() const { return std::reduce(counts_.begin(), counts_.end()); }

double Spectrum::mean() const {
  return static_cast<double>(sum_) / static_cast<double>(std::max<std::uint64_t>(entries(), 1));
}

HistogramData Spectrum::fitted() const {
  const std::uint64_t wanted = entries() - entries() / 100;
  std::uint32_t cellsShown = 0;
  for (std::uint64_t shown = 0; shown < wanted; ++cellsShown) shown += counts_[cellsShown];

  // A width that is a power of two never splits a cell.
  constexpr std::uint64_t shortestRange = 10;
  const std::uint64_t range = std::max(shortestRange, lowestValueOf(cellsShown) * 5 / 4);
  const std::uint64_t width = std::bit_ceil((range + cellsInDoubling - 1) / cellsInDoubling);
  const auto bins = static_cast<std::uint32_t>((range + width - 1) / width);

  HistogramData histogram;
  histogram.axes = {Axis(bins, -0.5, static_cast<double>(bins * width) - 0.5)};
  histogram.counts.resize(bins + 2);
  for (std::uint32_t cell = 0; cell < counts_.size(); ++cell) {
    const std::uint64_t binOrOverflow = std::min<std::uint64_t>(lowestValueOf(cell) / width, bins);
    histogram.counts[binOrOverflow + 1] += counts_[cell];
  }
  return histogram;
}

}  // namespace pixreco::testBeam
