// The fixed facts of the Phase-1 detector.
#pragma once

#include <array>
#include <cstdint>

#include <pixreco/DataFormats/table/HostDevice.h>

namespace pixreco {

namespace phase1 {

constexpr std::uint32_t modules = 1856;
constexpr std::uint32_t rows = 160, columns = 416;
constexpr std::uint32_t chipsPerModule = 16, chipRows = 80, chipColumns = 52;

constexpr std::uint32_t firstFed = 1200, feds = 150, linksPerFed = 48, chipsPerLink = 8;

/// The first module of each layer: four in the barrel, three disks at +z, and three at -z. The number of modules
/// comes last.
constexpr std::array<std::uint32_t, 11> layerStart = {0, 96, 320, 672, 1184, 1296, 1408, 1520, 1632, 1744, modules};
constexpr std::uint32_t innermostModules = layerStart[1];

// The functions below run in vector loops. So they use | and not ||, which would need a branch.

/// column / 52. Vector instructions have no division, and 1261 / 2^16 is near enough to 1 / 52 for columns up to 1000.
PIXRECO_INLINE int chipsBefore(int column) { return (column * 1261) >> 16; }

/// The pixels at a chip's edges are big: twice as long as the others. Along the rows, these are the two where the
/// chips meet. Along the columns, they are the first and the last of each chip.
PIXRECO_INLINE bool isBigRow(int row) { return (row == 79) | (row == 80); }
PIXRECO_INLINE bool isBigColumn(int column) {
  const int chipsEnded = chipsBefore(column + 1);   // This counts the pixel's own chip only at its last column.
  const int chipsBegun = chipsBefore(column + 51);  // This counts it except at its first column.
  return chipsEnded != chipsBegun - 1;
}

/// A pixel's lower edge, in pitches from the module's edge. Each big pixel before it adds one pitch.
PIXRECO_INLINE int rowEdge(int row) { return row + int{row > 79} + int{row > 80}; }
PIXRECO_INLINE int columnEdge(int column) {
  const int lastColumnsBefore = chipsBefore(column);
  const int firstColumnsBefore = chipsBefore(column + 51);
  return column + lastColumnsBefore + firstColumnsBefore;
}

}  // namespace phase1

/// A Phase-1 detector id. Each field is shown with its bits, and counts from 1.
///
///     barrel:  | 1 31-28 | 1 27-25 |            layer 23-20 | ladder 19-12 | module 11-2 |
///     endcap:  | 1 31-28 | 2 27-25 | side 24-23 | disk 21-18 | blade 17-12 | panel 11-10 |
struct DetId {
  std::uint32_t bits;

  static DetId barrel(std::uint32_t layer, std::uint32_t ladder, std::uint32_t module) {
    return {tracker | (inBarrel << 25) | (layer << 20) | (ladder << 12) | (module << 2)};
  }
  /// Side 1 is at -z, side 2 at +z.
  static DetId endcap(std::uint32_t side, std::uint32_t disk, std::uint32_t blade, std::uint32_t panel) {
    constexpr std::uint32_t module = 1;  // A panel has only one.
    return {tracker | (inEndcap << 25) | (side << 23) | (disk << 18) | (blade << 12) | (panel << 10) | (module << 2)};
  }

  bool isBarrel() const { return field(27, 25) == inBarrel; }
  std::uint32_t layer() const { return field(23, 20); }
  std::uint32_t ladder() const { return field(19, 12); }
  std::uint32_t module() const { return field(11, 2); }
  std::uint32_t side() const { return field(24, 23); }
  std::uint32_t disk() const { return field(21, 18); }
  std::uint32_t blade() const { return field(17, 12); }
  std::uint32_t panel() const { return field(11, 10); }

 private:
  static constexpr std::uint32_t tracker = 1U << 28, inBarrel = 1, inEndcap = 2;

  std::uint32_t field(int highestBit, int lowestBit) const {
    const std::uint32_t mask = (1U << (highestBit - lowestBit + 1)) - 1;
    return (bits >> lowestBit) & mask;
  }
};

}  // namespace pixreco
