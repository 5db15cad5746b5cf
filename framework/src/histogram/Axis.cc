#include <fmt/format.h>

#include <cmath>
#include <stdexcept>
#include <utility>

#include <pixreco/framework/Axis.h>

namespace pixreco {
namespace {

std::uint32_t checkedBins(std::size_t bins) {
  if (bins == 0 || bins > Axis::maxBins)
    throw std::invalid_argument(fmt::format("an axis has from 1 to {} bins, not {}", Axis::maxBins, bins));
  return bins;
}

}  // namespace

Axis::Axis(std::uint32_t bins, double low, double high, std::string title)
    : bins_(checkedBins(bins)), low_(low), high_(high), title_(std::move(title)) {
  if (!(low < high)) throw std::invalid_argument(fmt::format("the range from {} to {} is empty", low, high));
  if (!std::isfinite((high - low) * bins) || !std::isfinite(bins / (high - low)))
    throw std::invalid_argument(fmt::format("the range from {} to {} cannot be divided into bins", low, high));
  checkEdges();
}

Axis Axis::withEdges(std::vector<double> edges, std::string title) {
  if (edges.size() < 2) throw std::invalid_argument("an axis needs at least two edges");
  if (!std::isfinite(edges.front()) || !std::isfinite(edges.back()))
    throw std::invalid_argument("the edges of an axis must be finite");
  Axis axis;
  axis.bins_ = checkedBins(edges.size() - 1);
  axis.low_ = edges.front();
  axis.high_ = edges.back();
  axis.givenEdges_ = std::move(edges);
  axis.title_ = std::move(title);
  axis.checkEdges();
  return axis;
}

void Axis::checkEdges() const {
  for (std::uint32_t bin = 0; bin < bins_; ++bin) {
    if (edge(bin) < edge(bin + 1)) continue;
    throw std::invalid_argument(
        fmt::format("the edges of an axis must rise, but {} is followed by {}", edge(bin), edge(bin + 1)));
  }
}

double Axis::edge(std::uint32_t bin) const {
  if (!isUniform()) return givenEdges_[bin];
  if (bin == bins_) return high_;
  // Dividing last keeps an edge exact whenever it is a whole number.
  return low_ + (high_ - low_) * bin / bins_;
}

std::vector<double> Axis::edges() const {
  std::vector<double> all;
  for (std::uint32_t bin = 0; bin <= bins_; ++bin) all.push_back(edge(bin));
  return all;
}

}  // namespace pixreco
