// Decodes a 32-bit payload word. The link is the FED's input, and the roc is the readout chip on that link.
//
//     barrel layer 1:  | link 31-26 | roc 25-21 | column 20-15 | row 14-8    | ADC 7-0 |
//     elsewhere:       | link 31-26 | roc 25-21 | dcol 20-16   | pxid 15-8   | ADC 7-0 |
//
// A dcol is a double column, and pxid counts its pixels in a zigzag. A roc of 25 or more marks an error or a filler.
// The functions that every word goes through have no branches, so that the CPU's loops vectorise.
#pragma once

#include <pixreco/DataFormats/FedErrors.h>
#include <pixreco/conditions/detail/ChipLookup.h>

namespace pixreco::detail {

/// Bits `highest` down to `lowest` of a word.
PIXRECO_INLINE std::uint32_t bitField(std::uint32_t word, int highest, int lowest) {
  const std::uint32_t mask = (1U << (highest - lowest + 1)) - 1;
  return (word >> lowest) & mask;
}

PIXRECO_INLINE std::uint32_t linkOf(std::uint32_t word) { return bitField(word, 31, 26); }
PIXRECO_INLINE std::uint32_t rocOf(std::uint32_t word) { return bitField(word, 25, 21); }
PIXRECO_INLINE std::uint32_t adcOf(std::uint32_t word) { return bitField(word, 7, 0); }
PIXRECO_INLINE std::uint32_t chipEntryOf(std::uint32_t word) { return ChipLookup::entry(linkOf(word), rocOf(word)); }

/// A word's place in its module. Every member is 0 if the word is no pixel.
struct DecodedWord {
  std::uint32_t mask;  ///< All ones for a pixel, so that `value & mask` keeps a value only for a pixel.
  std::uint32_t module;
  std::uint32_t row;
  std::uint32_t column;
};

PIXRECO_INLINE DecodedWord decodeWord(std::uint32_t word, ChipBits chip, std::uint32_t ignoredChips) {
  const std::uint32_t dcol = bitField(word, 20, 16);
  const std::uint32_t pxid = bitField(word, 15, 8);
  const bool isLayer1 = chip.is(ChipBits::innermost);
  const std::uint32_t rowInChip = isLayer1 ? bitField(word, 14, 8) : phase1::chipRows - pxid / 2;
  const std::uint32_t columnInChip = isLayer1 ? bitField(word, 20, 15) : 2 * dcol + pxid % 2;

  // `&` instead of `&&` avoids a branch. A row below 0 has wrapped around, and fails the test too.
  const bool isRead = !chip.is(ChipBits::uncabled | ignoredChips);
  const bool isPixel = isRead & (rowInChip < phase1::chipRows) & (columnInChip < phase1::chipColumns);
  const std::uint32_t mask = isPixel ? ~0U : 0;

  // The chips of a module's two halves face each other, so one half has its rows reversed and the other its columns.
  const bool isUpper = chip.is(ChipBits::upper);
  const std::uint32_t row = isUpper ? phase1::rows - 1 - rowInChip : rowInChip;
  const std::uint32_t column = chip.firstColumn() + (isUpper ? columnInChip : phase1::chipColumns - 1 - columnInChip);
  return {mask, chip.module() & mask, row & mask, column & mask};
}

/// One FED's part of the cabling, with the region of one event.
struct FedCabling {
  PIXRECO_INLINE FedCabling(const ChipLookup& lookup, std::uint32_t fedIndex, std::uint32_t ignored,
                            const std::uint8_t* moduleFlags)
      : fed(lookup.fedIds[fedIndex]),
        entries(lookup.entries + std::size_t{fedIndex} * ChipLookup::entriesPerFed),
        ignoredChips(ignored),
        region(moduleFlags) {}

  /// The chip, marked as skipped if it is outside the region.
  PIXRECO_INLINE ChipBits inRegion(ChipBits chip) const {
    const bool isOutside = region != nullptr && region[chip.module()] == 0;
    return {isOutside ? chip.bits | ChipBits::skipped : chip.bits};
  }

  std::uint32_t fed;
  const ChipEntry* entries;
  std::uint32_t ignoredChips;
  const std::uint8_t* region;  ///< A flag for each module, or null if all modules are wanted.
};

/// The values of the roc field that name no chip.
enum SpecialRoc : std::uint32_t {
  MaskedChannelRoc = 25,
  GapRoc = 26,
  FillerRoc = 27,
  FifoNearlyFullRoc = 28,
  TimeoutRoc = 29,
  TbmTrailerRoc = 30,
  EventNumberRoc = 31,
};

/// The type of error that a word with a SpecialRoc reports, which may be None.
PIXRECO_INLINE FedErrorType reportedError(std::uint32_t word, bool isLinkCabled) {
  constexpr std::uint32_t tbmOverflowState = 1;
  constexpr std::uint32_t tbmErrorState = 8;
  const std::uint32_t tbmState = bitField(word, 11, 8);
  // A timeout is sent as a pair of words. Only the one with this bit counts.
  const bool countsAsTimeout = bitField(word, 20, 20) != 0;

  using enum FedErrorType;
  switch (rocOf(word)) {
    case MaskedChannelRoc:
      return isLinkCabled ? MaskedChannel : None;
    case FifoNearlyFullRoc:
      return FifoNearlyFull;
    case TimeoutRoc:
      return countsAsTimeout ? Timeout : None;
    case TbmTrailerRoc:
      if (tbmState == tbmOverflowState) return Overflow;
      return tbmState == tbmErrorState ? TbmTrailer : None;
    case EventNumberRoc:
      return EventNumber;
    case GapRoc:
    case FillerRoc:
    default:
      return None;
  }
}

/// The error that a word stands for. Its type is 0 if there is none.
PIXRECO_HOST_DEVICE inline FedErrors::Row errorOf(std::uint32_t word, const FedCabling& cabling) {
  if (word == 0) return {};
  const auto errorAt = [&](FedErrorType type, std::uint32_t detId) {
    return FedErrors::Row{cabling.fed, static_cast<std::uint32_t>(type), detId, word};
  };
  // An error that names no chip belongs to the detector of the first chip on its link.
  const std::uint32_t owner = cabling.entries[ChipLookup::entry(linkOf(word), 1)].detId;
  if (rocOf(word) >= MaskedChannelRoc) return errorAt(reportedError(word, owner != noDetector), owner);

  const ChipEntry entry = cabling.entries[chipEntryOf(word)];
  const ChipBits chip = cabling.inRegion(entry.chip);
  if (chip.is(ChipBits::uncabled)) return errorAt(FedErrorType::InvalidChip, owner);
  if (chip.is(cabling.ignoredChips)) return {};
  const bool isPixel = decodeWord(word, chip, 0).mask != 0;
  if (isPixel) return {};
  return errorAt(FedErrorType::InvalidPixel, entry.detId);
}

}  // namespace pixreco::detail
