#include <algorithm>
#include <numeric>
#include <utility>

#include <pixreco/RawToCluster/ClusterOptions.h>

#include "PixelMask.h"

namespace pixreco {
namespace {

/// The tables have an entry for every 16-bit number, so that any module index can be looked up without a check.
constexpr std::size_t moduleIndices = 65536;

std::uint32_t cellOf(const PixelAddress& pixel) { return detail::PixelMask::cellOf(pixel.row, pixel.column); }

}  // namespace

ModuleSet::ModuleSet(std::span<const std::uint16_t> modules) {
  if (modules.empty()) return;
  std::vector<std::uint8_t> flags(moduleIndices);
  for (const std::uint16_t module : modules) flags[module] = 1;
  flags_ = Mirrored(std::move(flags));
}

PixelSet::PixelSet(std::vector<PixelAddress> pixels) {
  if (pixels.empty()) return;
  std::ranges::sort(pixels, {}, [](const PixelAddress& pixel) { return std::pair(pixel.module, cellOf(pixel)); });
  std::vector<std::uint32_t> moduleStart(moduleIndices + 1);
  std::vector<std::uint32_t> cells;
  for (const PixelAddress& pixel : pixels) {
    ++moduleStart[pixel.module + 1];
    cells.push_back(cellOf(pixel));
  }
  std::partial_sum(moduleStart.begin(), moduleStart.end(), moduleStart.begin());
  moduleStart_ = Mirrored(std::move(moduleStart));
  cells_ = Mirrored(std::move(cells));
}

}  // namespace pixreco
