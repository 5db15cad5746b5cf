#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include <pixreco/framework/Archive.h>
#include <pixreco/framework/HistogramData.h>

namespace pixreco::testBeam {

/// Counts on a fine grid, such as that of a plane's pixels, of which only the part with entries is drawn.
class CountMap {
 public:
  /// What the cells along one side stand for.
  struct Scale {
    std::string title;
    double low;
    double step;
  };

  CountMap() = default;
  CountMap(std::uint32_t width, std::uint32_t height)
      : width_(width), height_(height), counts_(std::size_t{width} * height) {}

  /// A place outside the grid is not counted. A count stops at 2^32 - 1.
  void add(std::uint32_t x, std::uint32_t y) {
    if (x >= width_ || y >= height_) return;
    std::uint32_t& count = counts_[x * height_ + y];
    if (count < UINT32_MAX) ++count;
  }
  void clear(std::uint32_t x, std::uint32_t y) { counts_[x * height_ + y] = 0; }

  /// A map without cells takes on the other's.
  void operator+=(const CountMap& other);
  void serialize(Archive& archive);

  /// The cell of (x, y) is at `x * height + y`.
  std::span<const std::uint32_t> counts() const { return counts_; }
  std::uint64_t entries() const;

  /// The smallest box that holds all entries, with cells joined so that no side has more than `mostBins`.
  HistogramData fitted(const Scale& x, const Scale& y, std::uint32_t mostBins) const;

 private:
  std::uint32_t width_ = 0, height_ = 0;
  std::vector<std::uint32_t> counts_;
};

}  // namespace pixreco::testBeam
