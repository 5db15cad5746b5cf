#include "Estimates.h"

#include <cmath>
#include <numeric>

namespace pixreco::monitoring {
namespace {

/// The share of a Gaussian that lies within one standard deviation.
constexpr double withinOneSigma = 0.6827;
constexpr double fewestEntries = 10;

}  // namespace

std::optional<Estimate> shareOf(double some, double all) {
  if (all == 0) return std::nullopt;
  const double centre = (some + 0.5) / (all + 1);
  const double halfWidth = std::sqrt(some * (all - some) / all + 0.25) / (all + 1);
  return Estimate{some / all, centre - halfWidth, centre + halfWidth};
}

std::optional<Estimate> rateIn(const HistogramData& profile, std::uint32_t bin) {
  const auto all = static_cast<double>(profile.count(bin));
  return shareOf(profile.mean(bin) * all, all);
}

std::optional<Estimate> rateOf(const HistogramData& profile) {
  const std::vector<double> sums = profile.sums();
  return shareOf(std::accumulate(sums.begin(), sums.end(), 0.), static_cast<double>(profile.entries()));
}

Distribution::Distribution(const HistogramData& histogram, std::uint32_t bin) : Distribution(histogram) {
  const std::size_t cellsOfBin = axis_->bins() + 2;
  cells_ = cells_.subspan((bin + 1) * cellsOfBin, cellsOfBin);
}

double Distribution::entries() const { return std::accumulate(cells_.begin(), cells_.end(), 0.); }

/// The entries are taken to be spread evenly within each bin.
std::optional<double> Distribution::quantile(double share) const {
  if (entries() < fewestEntries) return std::nullopt;
  double stillNeeded = share * entries() - static_cast<double>(cells_.front());
  if (stillNeeded <= 0) return std::nullopt;
  for (std::uint32_t bin = 0; bin < axis_->bins(); ++bin) {
    const auto count = static_cast<double>(cells_[bin + 1]);
    if (stillNeeded <= count) return std::lerp(axis_->edge(bin), axis_->edge(bin + 1), stillNeeded / count);
    stillNeeded -= count;
  }
  return std::nullopt;
}

/// For a Gaussian, the relative error of such a width is 0.96 / sqrt(entries).
Estimate Distribution::withError(double width) const {
  const double error = width * 0.96 / std::sqrt(entries());
  return {width, width - error, width + error};
}

std::optional<Estimate> Distribution::width() const {
  const std::optional<double> low = quantile((1 - withinOneSigma) / 2);
  const std::optional<double> high = quantile((1 + withinOneSigma) / 2);
  if (!low || !high) return std::nullopt;
  return withError((*high - *low) / 2);
}

std::optional<Estimate> Distribution::resolution() const {
  const std::optional<double> logarithm = quantile(withinOneSigma);
  if (!logarithm) return std::nullopt;
  return withError(std::pow(10, *logarithm));
}

}  // namespace pixreco::monitoring
