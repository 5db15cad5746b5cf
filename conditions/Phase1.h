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

/// Four barrel layers, three disks at +z, three at -z, and the number of modules.
constexpr std::array<std::uint32_t, 11> layerStart = {0, 96, 320, 672, 1184, 1296, 1408, 1520, 1632, 1744, modules};
constexpr std::uint32_t innermostModules = layerStart[1];

/// column / 52, up to 1000, without the division that vector instructions lack.
PIXRECO_INLINE int chipsBefore(int column) { return column * 1261 >> 16; }

/// The pixels at a chip's inner edges are big: twice as long as the others.
PIXRECO_INLINE bool isBigRow(int row) { return (row == 79) | (row == 80); }
PIXRECO_INLINE bool isBigColumn(int column) { return chipsBefore(column + 1) != chipsBefore(column + 51) - 1; }

/// A pixel's lower edge, in pitches from the module's edge.
PIXRECO_INLINE int rowEdge(int row) { return row + int{row > 79} + int{row > 80}; }
PIXRECO_INLINE int columnEdge(int column) { return column + chipsBefore(column) + chipsBefore(column + 51); }

}  // namespace phase1

/// A Phase-1 detector id.
///
///     barrel:  | 1 31-28 | 1 27-25 |            layer 23-20 | ladder 19-12 | module 11-2 |
///     endcap:  | 1 31-28 | 2 27-25 | side 24-23 | disk 21-18 | blade 17-12 | panel 11-10 |
struct DetId {
  std::uint32_t bits;

  static DetId barrel(std::uint32_t layer, std::uint32_t ladder, std::uint32_t module) {
    return {1U << 28 | 1U << 25 | layer << 20 | ladder << 12 | module << 2};
  }
  /// Side 1 is at -z, side 2 at +z.
  static DetId endcap(std::uint32_t side, std::uint32_t disk, std::uint32_t blade, std::uint32_t panel) {
    return {1U << 28 | 2U << 25 | side << 23 | disk << 18 | blade << 12 | panel << 10 | 1U << 2};
  }

  bool isBarrel() const { return (bits >> 25 & 7) == 1; }
  std::uint32_t layer() const { return bits >> 20 & 15; }
  std::uint32_t ladder() const { return bits >> 12 & 255; }
  std::uint32_t module() const { return bits >> 2 & 1023; }
  std::uint32_t side() const { return bits >> 23 & 3; }
  std::uint32_t disk() const { return bits >> 18 & 15; }
  std::uint32_t blade() const { return bits >> 12 & 63; }
  std::uint32_t panel() const { return bits >> 10 & 3; }
};

}  // namespace pixreco
