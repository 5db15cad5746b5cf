#include "HotPixels.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

namespace pixreco::monitoring {
namespace {

/// A pixel's peers are those of its block. In a Phase-1 module, a block of this size is a chip.
constexpr std::uint32_t blockRows = 80;
constexpr std::uint32_t blockColumns = 52;

/// How many times busier than its peers a good pixel may be. A chip's corner pixels have four times the area.
constexpr double hotFactor = 10;
/// The chance that a job on a good detector calls any pixel hot is below this.
constexpr double falseAlarmChance = 1e-3;

/// Where the blocks begin along one side of a module, and then its length. They are about equally long.
std::vector<std::uint32_t> blockEdges(std::uint32_t pixels, std::uint32_t blockLength) {
  const std::uint32_t blocks = std::max(1U, pixels / blockLength);
  std::vector<std::uint32_t> edges;
  for (std::uint32_t block = 0; block <= blocks; ++block) edges.push_back(block * pixels / blocks);
  return edges;
}

}  // namespace

struct HotPixelSearch::Block {
  /// Calls use(row, column, count) for each pixel.
  template <class Use>
  void forEachPixel(Use use) const {
    for (std::uint32_t column = firstColumn; column < endColumn; ++column) {
      for (std::uint32_t row = firstRow; row < endRow; ++row) use(row, column, counts[column * rowsInModule + row]);
    }
  }

  struct Level {
    double mean = 0;
    std::uint64_t highest = 0;
  };

  /// Of the pixels whose counts are at most the limit.
  Level levelUpTo(std::uint64_t limit) const {
    std::uint64_t sum = 0;
    std::uint64_t pixels = 0;
    std::uint64_t highest = 0;
    forEachPixel([&](std::uint32_t, std::uint32_t, std::uint64_t count) {
      if (count > limit) return;
      sum += count;
      ++pixels;
      highest = std::max(highest, count);
    });
    return {static_cast<double>(sum) / static_cast<double>(pixels), highest};
  }

  std::uint32_t module, rowsInModule;
  std::span<const std::uint64_t> counts;
  std::uint32_t firstRow, endRow, firstColumn, endColumn;
};

HotPixelSearch::HotPixelSearch(std::uint64_t pixelsInDetector)
    : logOfOdds_(std::log(static_cast<double>(pixelsInDetector) / falseAlarmChance)), highestLimit_(mostByChance(0)) {}

/// This is Bernstein's inequality. It holds since a pixel fires at most once in each of many independent events.
std::uint64_t HotPixelSearch::mostByChance(double usualDigis) const {
  const double mean = hotFactor * usualDigis;
  const double third = logOfOdds_ / 3;
  return static_cast<std::uint64_t>(mean + third + std::sqrt(third * third + 2 * logOfOdds_ * mean));
}

void HotPixelSearch::searchBlock(const Block& block) {
  // A very hot pixel raises the mean, and so hides milder ones. The mean is taken again until it has no hot pixel.
  Block::Level good = block.levelUpTo(UINT64_MAX);
  const std::uint64_t highest = good.highest;
  while (good.highest > mostByChance(good.mean)) good = block.levelUpTo(mostByChance(good.mean));

  const std::uint64_t limit = mostByChance(good.mean);
  highestLimit_ = std::max(highestLimit_, limit);
  if (highest <= limit) return;
  block.forEachPixel([&](std::uint32_t row, std::uint32_t column, std::uint64_t count) {
    if (count > limit) found_.push_back({block.module, row, column, count, good.mean});
  });
}

void HotPixelSearch::searchModule(std::uint32_t module, std::uint32_t rows, std::span<const std::uint64_t> counts) {
  const std::vector<std::uint32_t> rowEdges = blockEdges(rows, blockRows);
  const std::vector<std::uint32_t> columnEdges = blockEdges(counts.size() / rows, blockColumns);
  const auto foundBefore = std::ssize(found_);
  for (std::size_t i = 0; i + 1 < columnEdges.size(); ++i) {
    for (std::size_t j = 0; j + 1 < rowEdges.size(); ++j)
      searchBlock({module, rows, counts, rowEdges[j], rowEdges[j + 1], columnEdges[i], columnEdges[i + 1]});
  }
  std::ranges::sort(found_.begin() + foundBefore, found_.end(), {},
                    [](const HotPixel& pixel) { return std::pair(pixel.row, pixel.column); });
}

std::string noisyPixelsCsv(std::span<const HotPixel> pixels) {
  std::string text = "module,row,col\n";
  for (const HotPixel& pixel : pixels) text += fmt::format("{},{},{}\n", pixel.module, pixel.row, pixel.column);
  return text;
}

}  // namespace pixreco::monitoring
