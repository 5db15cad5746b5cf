#pragma once

#include <pixreco/DataFormats/Digis.h>
#include <pixreco/conditions/DetectorIds.h>
#include <pixreco/conditions/Geometry.h>

#include "PixelBlock.h"

namespace pixreco::input {

/// Turns a file's modules, rows and columns into the geometry's.
struct PixelPlacer {
  /// Fills a row of `pixels` for each of the event's. Throws if one is bad or not on a module, and names its line.
  void place(const PixelBlock::Event& event, const View<Pixels>& pixels) const;

  const Geometry& geometry;
  const DetectorIds* ids;  ///< Null if the conditions have only the ids in the geometry.
  std::uint32_t firstIndex;

 private:
  std::optional<std::uint32_t> moduleWithId(std::uint64_t id) const;
  std::uint16_t moduleOf(const PixelBlock::Stretch& stretch) const;
  std::string whyOutside(const PixelBlock::Pixel& pixel, std::uint16_t module) const;
};

}  // namespace pixreco::input
