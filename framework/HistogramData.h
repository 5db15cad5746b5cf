#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include <pixreco/framework/Axis.h>
#include <pixreco/framework/detail/Moments.h>

namespace pixreco {

/// The contents of a histogram, a profile or an array of counters, as an analyser gets them at the end of the job and
/// as an output stores them.
///
/// An axis has a cell for each bin, and one at each end for the values outside. As in ROOT, cell 0 is the underflow,
/// cell i + 1 is bin i, and the last cell is the overflow, which also takes NaN. With two axes, the cell of (x, y) is
/// `xCell * (axes[1].bins() + 2) + yCell`.
struct HistogramData {
  /// The entries in a bin. Bins count from 0.
  std::uint64_t count(std::uint32_t bin) const { return counts[bin + 1]; }
  std::uint64_t count(std::uint32_t xBin, std::uint32_t yBin) const {
    return counts[std::size_t{xBin + 1} * (axes[1].bins() + 2) + yBin + 1];
  }

  /// The entries in all cells, and in those of them that are no bins.
  std::uint64_t entries() const;
  std::uint64_t entriesOutside() const;

  bool isProfile() const { return !moments.empty(); }
  /// The mean and the standard deviation of a profile's values in a bin. They are 0 for an empty bin.
  double mean(std::uint32_t bin) const;
  double standardDeviation(std::uint32_t bin) const;
  /// For each cell of a profile: the sum of its values, of their squares, and of their squared distances from the mean.
  std::vector<double> sums() const;
  std::vector<double> sumsOfSquares() const;
  std::vector<double> sumsOfSquaredDeviations() const;

  /// They throw std::runtime_error if the other has other axes.
  void operator+=(const HistogramData& other);
  void operator-=(const HistogramData& other);
  bool operator==(const HistogramData&) const = default;

  std::string name;  ///< in an output, it begins with the module's label
  std::string title;
  std::vector<Axis> axes;                ///< one or two; none if the histogram was left out of the job
  std::vector<std::uint64_t> counts;     ///< for each cell
  std::vector<detail::Moments> moments;  ///< for each cell of a profile
  std::uint64_t refused = 0;             ///< the values that a profile could not take: NaN, or beyond ±2^31
};

}  // namespace pixreco
