// A payload word:
//
//     barrel layer 1:  | link 31-26 | roc 25-21 | column 20-15 | row 14-8    | ADC 7-0 |
//     elsewhere:       | link 31-26 | roc 25-21 | dcol 20-16   | pxid 15-8   | ADC 7-0 |
//
// A roc of 25 or more marks an error or a filler. What every word goes through is free of branches, so that it
// vectorises.
#pragma once

#include <pixreco/DataFormats/FedErrors.h>
#include <pixreco/conditions/detail/ChipLookup.h>

namespace pixreco::detail {

PIXRECO_INLINE std::uint32_t linkOf(std::uint32_t word) { return word >> 26; }
PIXRECO_INLINE std::uint32_t rocOf(std::uint32_t word) { return word >> 21 & 31; }
PIXRECO_INLINE std::uint32_t adcOf(std::uint32_t word) { return word & 255; }
PIXRECO_INLINE std::uint32_t chipEntryOf(std::uint32_t word) { return ChipLookup::entry(linkOf(word), rocOf(word)); }

/// A word's place in its module. Unless it is a pixel, all is 0.
struct DecodedWord {
  std::uint32_t mask;  ///< all ones for a pixel
  std::uint32_t module, row, column;
};

PIXRECO_INLINE DecodedWord decodeWord(std::uint32_t word, ChipBits chip, std::uint32_t ignoredChips) {
  const bool innermost = chip.is(ChipBits::innermost), upper = chip.is(ChipBits::upper);
  const std::uint32_t r = innermost ? word >> 8 & 127 : phase1::chipRows - (word >> 9 & 127);
  const std::uint32_t c = innermost ? word >> 15 & 63 : (word >> 15 & 62) | (word >> 8 & 1);
  const bool isPixel = !chip.is(ChipBits::uncabled | ignoredChips) & (r < phase1::chipRows) & (c < phase1::chipColumns);
  const std::uint32_t mask = isPixel ? ~0U : 0;
  return {mask, chip.module() & mask, (upper ? phase1::rows - 1 - r : r) & mask,
          (chip.firstColumn() + (upper ? c : phase1::chipColumns - 1 - c)) & mask};
}

/// One FED's part of the cabling, for an event.
struct FedCabling {
  PIXRECO_INLINE FedCabling(const ChipLookup& lookup, std::uint32_t fedIndex, std::uint32_t ignored,
                            const std::uint8_t* moduleFlags)
      : fed(lookup.fedIds[fedIndex]),
        entries(lookup.entries + std::size_t{fedIndex} * ChipLookup::entriesPerFed),
        ignoredChips(ignored),
        region(moduleFlags) {}

  /// A chip outside the region counts as skipped.
  PIXRECO_INLINE ChipBits inRegion(ChipBits chip) const {
    return {region != nullptr && region[chip.module()] == 0 ? chip.bits | ChipBits::skipped : chip.bits};
  }

  std::uint32_t fed;
  const ChipEntry* entries;
  std::uint32_t ignoredChips;
  const std::uint8_t* region;  ///< a flag for each module; null for all
};

/// The error that a word stands for; its type is 0 if there is none.
PIXRECO_HOST_DEVICE inline FedErrors::Row errorOf(std::uint32_t word, const FedCabling& cabling) {
  using enum FedErrorType;
  const auto at = [&](FedErrorType type, std::uint32_t detId) {
    return FedErrors::Row{cabling.fed, static_cast<std::uint32_t>(type), detId, word};
  };
  if (word == 0) return {};
  const std::uint32_t owner = cabling.entries[ChipLookup::entry(linkOf(word), 1)].detId;
  const std::uint32_t tbmState = word >> 8 & 15;
  switch (rocOf(word)) {
    case 25:
      return at(owner != noDetector ? MaskedChannel : None, owner);
    case 26:  // a gap
    case 27:
      return {};  // a filler
    case 28:
      return at(FifoNearlyFull, owner);
    case 29:
      return at((word >> 20 & 1) != 0 ? Timeout : None, owner);  // only one word of the pair counts
    case 30:
      return at(tbmState == 1 ? Overflow : tbmState == 8 ? TbmTrailer : None, owner);
    case 31:
      return at(EventNumber, owner);
    default:
      break;
  }
  const ChipEntry entry = cabling.entries[chipEntryOf(word)];
  const ChipBits chip = cabling.inRegion(entry.chip);
  if (chip.is(ChipBits::uncabled)) return at(InvalidChip, owner);
  if (chip.is(cabling.ignoredChips) || decodeWord(word, chip, 0).mask != 0) return {};
  return at(InvalidPixel, entry.detId);
}

}  // namespace pixreco::detail
