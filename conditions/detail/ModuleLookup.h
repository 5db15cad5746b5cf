#pragma once

#include <cstdint>

#include <pixreco/DataFormats/table/HostDevice.h>

namespace pixreco::detail {

/// Finds the module that has a detector id, on the host or in a kernel. It is a view of a hash table that the
/// Geometry owns. An id whose slot is taken goes into the next free one, and at least half of the slots are free.
struct ModuleLookup {
  static constexpr std::uint32_t notFound = 0xFFFF'FFFF;

  struct Slot {
    std::uint32_t detId = 0;
    std::uint32_t module = notFound;  ///< notFound marks a free slot.
  };

  /// The module's index in the geometry, or notFound.
  PIXRECO_HOST_DEVICE std::uint32_t find(std::uint32_t detId) const { return slots[slotOf(detId)].module; }

  /// The slot that holds this id, or else the free slot where it belongs.
  PIXRECO_HOST_DEVICE std::uint32_t slotOf(std::uint32_t detId) const {
    // Multiplying by 2^32 over the golden ratio spreads similar ids evenly over the product's highest bits.
    constexpr std::uint32_t goldenRatio = 0x9E37'79B9;
    const std::uint32_t lastSlot = (1U << slotBits) - 1;
    std::uint32_t slot = (detId * goldenRatio) >> (32 - slotBits);
    while (slots[slot].module != notFound && slots[slot].detId != detId) slot = (slot + 1) & lastSlot;
    return slot;
  }

  const Slot* slots;
  std::uint32_t slotBits;  ///< There are 2^slotBits slots.
};

}  // namespace pixreco::detail
