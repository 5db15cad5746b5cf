// A FED fragment is made of 64-bit words: one or more headers, the payload, and one or more trailers.
//
//     header:   | 0x5 63-60 | event 55-32  | FED id 19-8 | another follows 3  |
//     trailer:  | 0xA 63-60 | length 55-32 |             | another precedes 3 | CRC was modified 2 |
#pragma once

#include <cstring>

#include <pixreco/DataFormats/FedErrors.h>
#include <pixreco/DataFormats/RawData.h>
#include <pixreco/conditions/Phase1.h>

namespace pixreco::detail {

/// The 32-bit words between a fragment's headers and trailers. They need not be aligned.
struct Payload {
  const std::uint8_t* bytes = nullptr;
  std::uint32_t words = 0;
};

/// A header or a trailer.
struct FramingWord {
  static constexpr std::uint32_t bytes = 8;

  /// The word at this index in a fragment, which need not be aligned.
  PIXRECO_INLINE static FramingWord at(const std::uint8_t* fragment, std::size_t index) {
    std::uint64_t word;
    memcpy(&word, fragment + bytes * index, bytes);
    return {word};
  }

  PIXRECO_INLINE bool isHeader() const { return (bits >> 60) == 0x5; }
  PIXRECO_INLINE bool isTrailer() const { return (bits >> 60) == 0xA; }
  PIXRECO_INLINE std::uint32_t fed() const { return (bits >> 8) & 0xFFF; }
  PIXRECO_INLINE std::uint32_t length() const { return (bits >> 32) & 0xFF'FFFF; }
  PIXRECO_INLINE bool hasAnother() const { return ((bits >> 3) & 1) != 0; }
  PIXRECO_INLINE bool crcWasModified() const { return ((bits >> 2) & 1) != 0; }

  std::uint64_t bits;
};

PIXRECO_INLINE bool isPixelFed(std::uint32_t fed) {
  return fed >= phase1::firstFed && fed < phase1::firstFed + phase1::feds;
}

PIXRECO_INLINE bool liesWithin(const FedFragments::Row& fragment, std::uint32_t eventBytes) {
  return std::uint64_t{fragment.offset} + fragment.size <= eventBytes;
}

/// The built-in sources never make such a table of fragments, but a stored table or another plugin might.
constexpr const char* invalidFragmentTable =
    "the table of fragments lists a pixel FED twice, or places one outside the event's bytes";

/// Finds the payload of a fragment of `size` bytes. Calls report(FedErrorType, word) for each fault in its headers and
/// trailers. A fragment that cannot be trusted has no payload.
template <class Report>
PIXRECO_HOST_DEVICE Payload checkFragment(const std::uint8_t* bytes, std::uint32_t size, std::uint32_t fed,
                                          Report report) {
  if (size == 0) return {};
  if (size < 2 * FramingWord::bytes || size % FramingWord::bytes != 0) {
    report(FedErrorType::WrongSize, 0);
    return {};
  }
  const std::uint32_t length = size / FramingWord::bytes;
  const FramingWord last = FramingWord::at(bytes, length - 1);
  if (last.crcWasModified()) {
    report(FedErrorType::Crc, last.bits);
    return {};
  }

  // As in CMSSW, a word without the marker still counts as a header.
  std::uint32_t lastHeader = 0;
  while (true) {
    const FramingWord word = FramingWord::at(bytes, lastHeader);
    if (!word.isHeader()) break;
    if (word.fed() != fed) report(FedErrorType::WrongFedId, word.bits);
    if (!word.hasAnother() || lastHeader + 1 >= length - 1) break;
    ++lastHeader;
  }

  std::uint32_t firstTrailer = length - 1;
  while (true) {
    const FramingWord word = FramingWord::at(bytes, firstTrailer);
    if (!word.isTrailer()) {
      report(FedErrorType::BadTrailer, word.bits);
      break;
    }
    if (word.length() != length) report(FedErrorType::WrongSize, word.bits);
    if (!word.hasAnother() || firstTrailer - 1 <= lastHeader) break;
    --firstTrailer;
  }

  // Each 64-bit word of the payload is two 32-bit words.
  const std::uint32_t first = lastHeader + 1;
  return {bytes + std::size_t{FramingWord::bytes} * first, 2 * (firstTrailer - first)};
}

}  // namespace pixreco::detail
