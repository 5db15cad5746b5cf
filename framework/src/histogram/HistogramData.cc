#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>

#include <pixreco/framework/HistogramData.h>

namespace pixreco {
namespace {

using detail::Moments;

template <int Words>
long double valueOf(const detail::WideInteger<Words>& number) {
  const bool isNegative = static_cast<std::int64_t>(number.words[Words - 1]) < 0;
  const detail::WideInteger<Words> magnitude = isNegative ? -number : number;
  long double value = 0;
  for (int i = Words - 1; i >= 0; --i) value = value * 0x1p64L + magnitude.words[i];
  return isNegative ? -value : value;
}

long double sumOf(const Moments& moments) { return valueOf(moments.sum) / Moments::stepsPerUnit; }

long double squaresOf(const Moments& moments) {
  return valueOf(moments.squares) / Moments::stepsPerUnit / Moments::stepsPerUnit;
}

/// The two terms nearly cancel if the spread is small beside the mean, hence the long doubles.
long double squaredDeviationsOf(const Moments& moments, std::uint64_t count) {
  if (count == 0) return 0;
  const long double sum = sumOf(moments);
  return std::max(squaresOf(moments) - sum * (sum / count), 0.0L);
}

void checkSameBins(const HistogramData& a, const HistogramData& b) {
  if (a.axes != b.axes || a.isProfile() != b.isProfile())
    throw std::runtime_error(fmt::format("the histogram '{}' comes with two different binnings", b.name));
}

}  // namespace

std::uint64_t HistogramData::entries() const { return std::accumulate(counts.begin(), counts.end(), std::uint64_t{0}); }

std::uint64_t HistogramData::entriesOutside() const {
  if (axes.empty()) return 0;
  if (axes.size() == 1) return counts.front() + counts.back();
  std::uint64_t inside = 0;
  for (std::uint32_t x = 0; x < axes[0].bins(); ++x) {
    for (std::uint32_t y = 0; y < axes[1].bins(); ++y) inside += count(x, y);
  }
  return entries() - inside;
}

double HistogramData::mean(std::uint32_t bin) const {
  if (count(bin) == 0) return 0;
  return static_cast<double>(sumOf(moments.at(bin + 1)) / count(bin));
}

double HistogramData::standardDeviation(std::uint32_t bin) const {
  if (count(bin) == 0) return 0;
  return static_cast<double>(std::sqrt(squaredDeviationsOf(moments.at(bin + 1), count(bin)) / count(bin)));
}

std::vector<double> HistogramData::sums() const {
  std::vector<double> all;
  for (const Moments& cell : moments) all.push_back(static_cast<double>(sumOf(cell)));
  return all;
}

std::vector<double> HistogramData::sumsOfSquares() const {
  std::vector<double> all;
  for (const Moments& cell : moments) all.push_back(static_cast<double>(squaresOf(cell)));
  return all;
}

std::vector<double> HistogramData::sumsOfSquaredDeviations() const {
  std::vector<double> all;
  for (std::size_t cell = 0; cell < moments.size(); ++cell)
    all.push_back(static_cast<double>(squaredDeviationsOf(moments[cell], counts[cell])));
  return all;
}

void HistogramData::operator+=(const HistogramData& other) {
  checkSameBins(*this, other);
  for (std::size_t cell = 0; cell < counts.size(); ++cell) counts[cell] += other.counts[cell];
  for (std::size_t cell = 0; cell < moments.size(); ++cell) moments[cell] += other.moments[cell];
  refused += other.refused;
}

void HistogramData::operator-=(const HistogramData& other) {
  checkSameBins(*this, other);
  for (std::size_t cell = 0; cell < counts.size(); ++cell) counts[cell] -= other.counts[cell];
  for (std::size_t cell = 0; cell < moments.size(); ++cell)
    moments[cell] += Moments{-other.moments[cell].sum, -other.moments[cell].squares};
  refused -= other.refused;
}

}  // namespace pixreco
