// Says what a Phase-1 module is, and which chip reads a pixel. docs/detector.md draws the numbering.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include <pixreco/conditions/Cabling.h>
#include <pixreco/conditions/Phase1.h>

namespace pixreco::phase1 {

/// Where a module is, in the numbers of CMSSW's TrackerTopology. They count from 1, and are 0 where they do not apply.
struct ModulePlace {
  std::uint32_t side = 0;                                  ///< 1 at -z and 2 at +z, in the barrel too
  std::uint32_t layer = 0, ladder = 0, module = 0;         ///< in the barrel
  std::uint32_t disk = 0, ring = 0, blade = 0, panel = 0;  ///< in the disks; ring 1 is the inner one
  /// Such as BPix_BmI_SEC3_LYR2_LDR5F_MOD4 or FPix_BpO_D1_BLD3_PNL2_RNG1. Its ladders, modules and blades are counted
  /// in another way than those above.
  std::string onlineName = {};
};

/// Gives nothing if no Phase-1 module has this detector id.
std::optional<ModulePlace> placeOf(std::uint32_t detId);

/// The number, from 0 to 15, of the chip that reads a pixel. Throws std::out_of_range if a module has no such pixel.
std::uint32_t chipOf(std::uint32_t detId, std::uint32_t row, std::uint32_t column);

/// A chip has chipRows rows and chipColumns columns of its module, from these on.
struct ChipOrigin {
  std::uint32_t row, column;
};

/// Throws std::out_of_range if a module has no such chip.
ChipOrigin originOfChip(std::uint32_t detId, std::uint32_t chip);

/// The chip that reads a pixel, with its FED and link. Gives nothing if there is no such pixel, or it is not cabled.
std::optional<Cabling::Chip> readoutOf(const Cabling& cabling, std::uint32_t module, std::uint32_t row,
                                       std::uint32_t column);

}  // namespace pixreco::phase1
