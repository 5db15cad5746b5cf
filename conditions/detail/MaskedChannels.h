// What a clustering module leaves out. It keeps these as conditions of its own, and Monitor reads them from there.
#pragma once

#include <compare>
#include <cstdint>
#include <set>

#include <pixreco/conditions/Cabling.h>

namespace pixreco::detail {

struct ChipName {
  auto operator<=>(const ChipName&) const = default;

  std::uint32_t module, chip;
};

struct PixelName {
  auto operator<=>(const PixelName&) const = default;

  std::uint16_t module, row, column;
};

struct MaskedChips {
  std::set<ChipName> listed;         ///< by the user
  std::set<ChipName> unread = {};    ///< because of the cabling or the gains
  bool regional = false;             ///< Each event has a region, outside which nothing is read.
  const Cabling* cabling = nullptr;  ///< null if the module needs none
};

/// As the user has listed them.
struct MaskedPixels {
  std::set<PixelName> pixels;
  std::set<std::uint32_t> wholeModules;
};

}  // namespace pixreco::detail
