// The fixed parts of the data set's conditions files, as they lie on disk.
#pragma once

#include <bit>

#include <pixreco/conditions/Phase1.h>

namespace pixreco::standalone {

static_assert(std::endian::native == std::endian::little);

/// The start of cablingMap.bin. Each chip address has a slot, and slot 0 is not used.
struct CablingLayout {
  static constexpr std::uint32_t slots = 57600;
  static constexpr std::uint32_t slotsPerFed = phase1::linksPerFed * phase1::chipsPerLink;

  std::uint32_t fed[slots], link[slots], roc[slots], detId[slots], number[slots], module[slots];
  std::uint8_t bad[slots];
  std::uint32_t highestSlot;
  std::uint8_t padding[124];
  std::uint32_t skipFlags;  // That many bytes follow.
};
static_assert(sizeof(CablingLayout) == 25 * CablingLayout::slots + 132);

/// The start of gain.bin.
struct GainLayout {
  /// Where a module's codes lie among the bytes that follow.
  struct Range {
    std::uint32_t begin, end;
    std::int32_t columns;
  };

  std::uint8_t ignored[8];
  Range ranges[2000];
  float minPedestal, maxPedestal, minGain, maxGain, pedestalStep, gainStep;
  std::uint32_t rowsPerBlock, codeValues, deadFlag, noisyFlag;
  std::uint32_t codeBytes;  // That many bytes follow.
};
static_assert(sizeof(GainLayout) == 24052);

/// cpefast.bin is a head, a record for each module, and a tail.
struct GeometryHead {
  float barrelThickness, endcapThickness, pitchX, pitchY;
  std::uint32_t modules;
};

struct GeometryRecord {
  std::uint8_t barrel, positiveZ;
  std::uint16_t layerOrDisk, index, padding;
  std::uint32_t detId;
  float shift[2], chargeWidth[2], origin[3], sigmaX[3], sigmaY[3], position[3], rotation[3][3];
};
static_assert(sizeof(GeometryRecord) == 112);

struct GeometryTail {
  float averageLadders[890];
  std::array<std::uint32_t, 11> layerStart;
  std::uint8_t ignored[116];
};

struct BeamSpotLayout {
  float x, y, z, others[8];
};

}  // namespace pixreco::standalone
