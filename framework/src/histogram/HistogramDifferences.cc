#include "HistogramDifferences.h"

#include <fmt/format.h>

#include <optional>

namespace pixreco::detail {
namespace {

std::string describeCell(const Axis& axis, std::size_t cell) {
  if (cell == 0) return fmt::format("below {}", axis.low());
  if (cell > axis.bins()) return fmt::format("from {} on", axis.high());
  return fmt::format("from {} to {}", axis.edge(cell - 1), axis.edge(cell));
}

std::string describeCell(const HistogramData& histogram, std::size_t cell) {
  if (histogram.axes.size() == 1) return describeCell(histogram.axes[0], cell);
  const std::size_t yCells = histogram.axes[1].bins() + 2;
  return fmt::format("with x {} and y {}", describeCell(histogram.axes[0], cell / yCells),
                     describeCell(histogram.axes[1], cell % yCells));
}

/// Titles are not compared, just as the units of a table's columns are not.
bool haveSameBins(const HistogramData& a, const HistogramData& b) {
  if (a.isProfile() != b.isProfile() || a.axes.size() != b.axes.size()) return false;
  for (std::size_t i = 0; i < a.axes.size(); ++i) {
    if (a.axes[i].edges() != b.axes[i].edges()) return false;
  }
  return true;
}

std::optional<std::string> differenceBetween(const HistogramData& a, const HistogramData& b) {
  if (!haveSameBins(a, b)) return "the binnings differ";
  std::vector<std::size_t> cells;
  for (std::size_t cell = 0; cell < a.counts.size(); ++cell) {
    const bool momentsDiffer = a.isProfile() && a.moments[cell] != b.moments[cell];
    if (a.counts[cell] != b.counts[cell] || momentsDiffer) cells.push_back(cell);
  }
  if (cells.empty()) {
    if (a.refused == b.refused) return std::nullopt;
    return fmt::format("{} and {} values were refused", a.refused, b.refused);
  }

  const std::size_t first = cells.front();
  std::string text = fmt::format("{} of {} bins differ; the first, {}, has {} and {} entries", cells.size(),
                                 a.counts.size(), describeCell(a, first), a.counts[first], b.counts[first]);
  if (a.isProfile()) text += fmt::format(", which add up to {} and {}", a.sums()[first], b.sums()[first]);
  return text;
}

}  // namespace

std::vector<std::string> histogramDifferences(const HistogramSet& a, const std::string& nameOfA, const HistogramSet& b,
                                              const std::string& nameOfB) {
  std::vector<std::string> lines;
  for (const HistogramData& histogram : a) {
    const HistogramData* other = findHistogram(b, histogram.name);
    if (other == nullptr) {
      lines.push_back(fmt::format("histogram {}: only in {}", histogram.name, nameOfA));
    } else if (const std::optional<std::string> difference = differenceBetween(histogram, *other)) {
      lines.push_back(fmt::format("histogram {}: {}", histogram.name, *difference));
    }
  }
  for (const HistogramData& histogram : b) {
    if (findHistogram(a, histogram.name) == nullptr)
      lines.push_back(fmt::format("histogram {}: only in {}", histogram.name, nameOfB));
  }
  return lines;
}

}  // namespace pixreco::detail
