// Finds the pixels that fire far more often than those around them. docs/monitoring.md states the test.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace pixreco::monitoring {

struct HotPixel {
  std::uint32_t module, row, column;
  std::uint64_t digis = 0;
  double usualDigis = 0;  ///< the mean of its peers
};

class HotPixelSearch {
 public:
  /// The more pixels are tested in all, the more a pixel has to stand out.
  explicit HotPixelSearch(std::uint64_t pixelsInDetector);

  /// A pixel's count is at `column * rows + row`.
  void searchModule(std::uint32_t module, std::uint32_t rows, std::span<const std::uint64_t> counts);

  /// By module, in the order in which those were searched, and then by row and column.
  const std::vector<HotPixel>& found() const { return found_; }

  /// With this many digis, a pixel is found wherever it is. If that is more than the events, there are too few.
  std::uint64_t digisSureToBeFound() const { return highestLimit_ + 1; }

 private:
  struct Block;
  std::uint64_t mostByChance(double usualDigis) const;
  void searchBlock(const Block& block);

  double logOfOdds_;
  std::uint64_t highestLimit_;
  std::vector<HotPixel> found_;
};

/// The text of a file for `noisyPixelsFile`.
std::string noisyPixelsCsv(std::span<const HotPixel> pixels);

}  // namespace pixreco::monitoring
