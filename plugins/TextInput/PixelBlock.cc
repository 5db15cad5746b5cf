#include "PixelBlock.h"

#include <fmt/format.h>

namespace pixreco::input {

PixelBlock::PixelBlock() {
  pixels_.reserve(2 * enoughPixels);
  stretches_.reserve(enoughPixels);
  events_.reserve(enoughPixels);
}

void PixelBlock::add(const PixelRow& row) {
  if (open_.pixelCount == maxPixelsInEvent)
    row.file->failAt(row.line, fmt::format("an event may have at most {} pixels", maxPixelsInEvent));
  if (row.problem && !open_.problem) open_.problem = row.problem;

  const auto goesOnFrom = [&](const Stretch& stretch) {
    return row.module == stretch.module && row.line == stretch.firstLine + stretch.pixels && row.file == stretch.file;
  };
  if (open_.stretchCount == 0 || !goesOnFrom(stretches_.back())) {
    stretches_.push_back({row.file, row.module, row.line, 0});
    ++open_.stretchCount;
  }
  pixels_.push_back({row.row, row.col, row.adc});
  ++stretches_.back().pixels;
  ++open_.pixelCount;
}

void PixelBlock::endEvent(std::uint64_t number, double time) {
  open_.number = number;
  open_.time = time;
  events_.push_back(std::move(open_));
  open_ = {.block = this,
           .firstPixel = static_cast<std::uint32_t>(pixels_.size()),
           .firstStretch = static_cast<std::uint32_t>(stretches_.size())};
}

}  // namespace pixreco::input
