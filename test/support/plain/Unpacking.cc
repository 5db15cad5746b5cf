#include <algorithm>
#include <cstring>

#include "Steps.h"

namespace pixreco::test::plain {
namespace {

/// The field that lies between these two bits of the word, both included.
std::uint32_t bitField(std::uint64_t word, int highest, int lowest) {
  const std::uint64_t mask = (std::uint64_t{1} << (highest - lowest + 1)) - 1;
  return (word >> lowest) & mask;
}

bool hasBit(std::uint64_t word, int bit) { return bitField(word, bit, bit) == 1; }

bool isInBarrel(std::uint32_t detId) { return bitField(detId, 27, 25) == 1; }

bool isInLayer1(std::uint32_t detId) { return isInBarrel(detId) && bitField(detId, 23, 20) == 1; }

/// In these modules, the first chip is in the corner that is opposite to the usual one.
bool isTurned(std::uint32_t detId) {
  const std::uint32_t placeOnLadder = bitField(detId, 11, 2);
  return isInLayer1(detId) || (isInBarrel(detId) && placeOnLadder >= 5);
}

const Cabling::Chip* findChip(const Cabling& cabling, std::uint32_t fed, std::uint32_t link, std::uint32_t roc) {
  for (const Cabling::Chip& chip : cabling.chipsOnLink(fed, link)) {
    if (chip.roc == roc) return &chip;
  }
  return nullptr;
}

bool isIgnored(const Cabling::Chip& chip, const PlainOptions& options) {
  if (chip.bad && options.useQuality) return true;
  if (options.region && !options.region->contains(chip.module)) return true;
  return chip.skipped;
}

struct RowAndColumn {
  int row;
  int column;
};

/// The chips of layer 1 send a row and a column. The others send a double column, and a number within it.
RowAndColumn placeInChip(std::uint32_t word, std::uint32_t detId) {
  if (isInLayer1(detId)) {
    const int row = bitField(word, 14, 8);
    const int column = bitField(word, 20, 15);
    return {row, column};
  }
  const int number = bitField(word, 15, 8);
  const int doubleColumn = bitField(word, 20, 16);
  return {80 - number / 2, 2 * doubleColumn + number % 2};
}

/// Chips 0 to 7 lie along one side of the module, and chips 8 to 15 come back along the other.
RowAndColumn placeInModule(RowAndColumn inChip, const Cabling::Chip& chip) {
  const int number = chip.number;
  RowAndColumn place{};
  if (number < 8) {
    place = {inChip.row, 52 * (8 - number) - 1 - inChip.column};
  } else {
    place = {159 - inChip.row, 52 * (number - 8) + inChip.column};
  }
  if (isTurned(chip.detId)) return {159 - place.row, 415 - place.column};
  return place;
}

/// The type of error that a word with a roc from 25 to 31 reports, if it reports one.
std::optional<std::uint32_t> reportedError(std::uint32_t word, std::uint32_t roc, bool linkIsCabled) {
  if (roc == 25 && linkIsCabled) return 25;
  if (roc == 28) return 28;
  if (roc == 29 && hasBit(word, 20)) return 29;
  if (roc == 30 && bitField(word, 11, 8) == 1) return 40;
  if (roc == 30 && bitField(word, 11, 8) == 8) return 30;
  if (roc == 31) return 31;
  return std::nullopt;
}

/// Appends the word's digi or its error, if it has either. Returns whether the word is a pixel.
bool decodeWord(Tables& out, const Detector& detector, const PlainOptions& options, std::uint32_t fed,
                std::uint32_t word) {
  if (word == 0) return false;
  const std::uint32_t link = bitField(word, 31, 26);
  const std::uint32_t roc = bitField(word, 25, 21);
  const Cabling::Chip* firstChip = findChip(detector.cabling, fed, link, 1);
  const std::uint32_t detIdOfLink = firstChip != nullptr ? firstChip->detId : noDetector;

  if (roc >= 25) {
    const std::optional<std::uint32_t> type = reportedError(word, roc, firstChip != nullptr);
    if (type) out.errors.builder().append({fed, *type, detIdOfLink, word});
    return false;
  }
  const Cabling::Chip* chip = findChip(detector.cabling, fed, link, roc);
  if (chip == nullptr) {
    out.errors.builder().append({fed, 36, detIdOfLink, word});
    return false;
  }
  if (isIgnored(*chip, options)) return false;

  const RowAndColumn inChip = placeInChip(word, chip->detId);
  if (inChip.row < 0 || inChip.row > 79 || inChip.column > 51) {
    out.errors.builder().append({fed, 37, chip->detId, word});
    return false;
  }
  const RowAndColumn place = placeInModule(inChip, *chip);
  const Pixels::Row pixel{.module = static_cast<std::uint16_t>(chip->module),
                          .row = static_cast<std::uint16_t>(place.row),
                          .col = static_cast<std::uint16_t>(place.column),
                          .adc = static_cast<std::uint16_t>(bitField(word, 7, 0))};
  calibratePhase1(out, detector.gains, options, pixel, chip->detId);
  return true;
}

bool announcesAnother(std::uint64_t headerOrTrailer) { return hasBit(headerOrTrailer, 3); }

/// Checks the headers, and returns the index of the last one.
std::size_t readHeaders(Tables& out, std::uint32_t fed, const std::vector<std::uint64_t>& words) {
  for (std::size_t index = 0;; ++index) {
    const std::uint64_t header = words[index];
    const bool hasMarker = bitField(header, 63, 60) == 5;
    if (!hasMarker) return index;
    if (bitField(header, 19, 8) != fed) out.errors.builder().append({fed, 32, noDetector, header});
    const bool nextIsTheTrailer = index + 2 == words.size();
    if (!announcesAnother(header) || nextIsTheTrailer) return index;
  }
}

/// Checks the trailers from the end backwards, and returns the index of the first one.
std::size_t readTrailers(Tables& out, std::uint32_t fed, const std::vector<std::uint64_t>& words,
                         std::size_t lastHeader) {
  for (std::size_t index = words.size() - 1;; --index) {
    const std::uint64_t trailer = words[index];
    const bool hasMarker = bitField(trailer, 63, 60) == 10;
    if (!hasMarker) {
      out.errors.builder().append({fed, 33, noDetector, trailer});
      return index;
    }
    if (bitField(trailer, 55, 32) != words.size()) out.errors.builder().append({fed, 34, noDetector, trailer});
    const bool previousIsAHeader = index == lastHeader + 1;
    if (!announcesAnother(trailer) || previousIsAHeader) return index;
  }
}

}  // namespace

void unpackFragment(Tables& out, const Detector& detector, const PlainOptions& options, std::uint32_t fed,
                    std::span<const std::uint8_t> bytes) {
  if (bytes.empty()) return;
  if (bytes.size() < 16 || bytes.size() % 8 != 0) {
    out.errors.builder().append({fed, 34, noDetector, 0});
    return;
  }
  std::vector<std::uint64_t> words(bytes.size() / 8);
  std::memcpy(words.data(), bytes.data(), bytes.size());
  const bool crcWasModified = hasBit(words.back(), 2);
  if (crcWasModified) {
    out.errors.builder().append({fed, 39, noDetector, words.back()});
    return;
  }

  const std::size_t lastHeader = readHeaders(out, fed, words);
  const std::size_t firstTrailer = readTrailers(out, fed, words, lastHeader);
  for (std::size_t index = lastHeader + 1; index < firstTrailer; ++index) {
    for (const std::uint32_t word : {bitField(words[index], 31, 0), bitField(words[index], 63, 32)}) {
      const bool isPixel = decodeWord(out, detector, options, fed, word);
      if (!isPixel) out.digis.builder().append({removedModule, 0, 0, 0, noCluster, 0, 0});
    }
  }
}

}  // namespace pixreco::test::plain
