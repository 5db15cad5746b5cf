#pragma once

#include <cstdint>
#include <exception>
#include <span>
#include <vector>

#include "PixelTable.h"

namespace pixreco::input {

/// The pixels of some events, as the files have them. Small events share a block, so that none needs memory of its own.
class PixelBlock {
 public:
  /// This is 30 times an event of Phase-2 at pile-up 200.
  static constexpr std::size_t maxPixelsInEvent = 1 << 24;

  struct Pixel {
    std::uint16_t row, col, adc;
  };

  /// Pixels of one module on adjacent lines of one file. That is all it takes to name a bad pixel's line.
  struct Stretch {
    const PixelFile* file;
    std::uint64_t module;
    std::uint64_t firstLine;
    std::uint32_t pixels;
  };

  struct Event {
    std::span<const Pixel> pixels() const { return std::span(block->pixels_).subspan(firstPixel, pixelCount); }
    std::span<const Stretch> stretches() const {
      return std::span(block->stretches_).subspan(firstStretch, stretchCount);
    }

    const PixelBlock* block;
    std::uint64_t number = 0;
    double time = 0;
    std::uint32_t firstPixel = 0, pixelCount = 0;
    std::uint32_t firstStretch = 0, stretchCount = 0;
    std::exception_ptr problem = {};  ///< that of its first bad row
  };

  PixelBlock();
  PixelBlock(const PixelBlock&) = delete;
  PixelBlock& operator=(const PixelBlock&) = delete;

  /// Adds a row to the event that is being read.
  void add(const PixelRow& row);
  /// Makes an event of the rows that were added since the last one.
  void endEvent(std::uint64_t number, double time = 0);

  bool isFull() const { return pixels_.size() >= enoughPixels; }
  std::span<const Event> events() const { return events_; }

 private:
  static constexpr std::size_t enoughPixels = 512;

  std::vector<Pixel> pixels_;
  std::vector<Stretch> stretches_;
  std::vector<Event> events_;
  Event open_{this};
};

}  // namespace pixreco::input
