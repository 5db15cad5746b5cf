// A FED fragment is 64-bit words: headers, payload, trailers.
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

/// Whether a fragment is a pixel FED's, and lies within its event's bytes.
PIXRECO_INLINE bool isUsable(const FedFragments::Row& fragment, std::uint32_t eventBytes) {
  return fragment.fed - phase1::firstFed < phase1::feds && std::uint64_t{fragment.offset} + fragment.size <= eventBytes;
}

/// Walks a fragment's headers and trailers, and calls report(FedErrorType, word) for each fault.
template <class Report>
PIXRECO_HOST_DEVICE Payload checkFragment(const std::uint8_t* bytes, std::uint32_t size, std::uint32_t fed,
                                          Report report) {
  constexpr std::uint64_t crcModified = 1U << 2, another = 1U << 3;
  if (size == 0) return {};
  if (size < 16 || size % 8 != 0) {
    report(FedErrorType::WrongSize, 0);
    return {};
  }
  const auto wordAt = [&](std::size_t index) {
    std::uint64_t word;
    memcpy(&word, bytes + 8 * index, 8);
    return word;
  };
  const std::uint32_t length = size / 8;
  std::uint32_t header = 0, trailer = length - 1;
  if ((wordAt(trailer) & crcModified) != 0) {
    report(FedErrorType::Crc, wordAt(trailer));
    return {};
  }

  for (;; ++header) {
    const std::uint64_t word = wordAt(header);
    if (word >> 60 != 0x5) break;
    if ((word >> 8 & 0xFFF) != fed) report(FedErrorType::WrongFedId, word);
    if ((word & another) == 0 || header + 1 >= length - 1) break;
  }
  for (;; --trailer) {
    const std::uint64_t word = wordAt(trailer);
    if (word >> 60 != 0xA) {
      report(FedErrorType::BadTrailer, word);
      break;
    }
    if ((word >> 32 & 0xFF'FFFF) != length) report(FedErrorType::WrongSize, word);
    if ((word & another) == 0 || trailer - 1 <= header) break;
  }
  return {bytes + 8 * (std::size_t{header} + 1), 2 * (trailer - header - 1)};
}

}  // namespace pixreco::detail
