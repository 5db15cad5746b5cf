#include "Payload.h"

#include <fmt/format.h>
#include <isa-l/crc.h>

#include <algorithm>
#include <bitset>
#include <cstring>

namespace pixreco::daq {
namespace {

std::uint64_t wordAt(Bytes bytes, std::size_t offset) {
  std::uint64_t word = 0;
  std::memcpy(&word, bytes.data() + offset, wordBytes);
  return word;
}

}  // namespace

std::uint32_t fedInHeader(Bytes fragment) { return (wordAt(fragment, 0) >> 8) & 0xFFF; }

std::uint64_t sizeInTrailer(Bytes fragment) {
  const std::uint64_t trailer = wordAt(fragment, fragment.size() - wordBytes);
  return wordBytes * ((trailer >> 32) & 0xFF'FFFF);
}

std::uint32_t crc32c(Bytes bytes) {
  // CRC-32C begins with all bits set and ends by flipping them. ISA-L leaves both to its caller, and only reads.
  return ~crc32_iscsi(const_cast<std::uint8_t*>(bytes.data()), static_cast<int>(bytes.size()), ~0U);
}

std::vector<FedFragments::Row> findFragments(Bytes payload) {
  if (payload.size() % wordBytes != 0)
    throw DamagedPayload(0, fmt::format("the payload's {} bytes are no whole 64-bit words", payload.size()));

  std::vector<FedFragments::Row> fragments;
  std::bitset<maxFeds> seen;
  for (std::uint32_t end = payload.size(); end > 0;) {
    const std::uint64_t size = sizeInTrailer(payload.first(end));
    if (size < smallestFragmentBytes || size > end) {
      throw DamagedPayload(end - wordBytes,
                           fmt::format("a trailer claims a fragment of {} bytes, where {} to {} would fit", size,
                                       smallestFragmentBytes, end));
    }
    const std::uint32_t begin = end - size;
    const std::uint32_t fed = fedInHeader(payload.subspan(begin));
    if (seen[fed]) throw DamagedPayload(begin, fmt::format("FED {} occurs twice in the event", fed));
    seen.set(fed);
    fragments.push_back({fed, begin, static_cast<std::uint32_t>(size)});
    end = begin;
  }
  std::ranges::reverse(fragments);
  return fragments;
}

std::optional<std::uint64_t> tcdsEventNumber(Bytes payload, std::span<const FedFragments::Row> fragments) {
  constexpr std::uint32_t firstTcdsFed = 1024, lastTcdsFed = 1099;
  // The number follows the FED's header, a word of sizes, and ten words of the TCDS's own header.
  constexpr std::size_t numberOffset = 12 * wordBytes;
  constexpr std::size_t smallestSize = numberOffset + 2 * wordBytes;  // The number and the trailer must fit.

  std::optional<std::uint64_t> found;
  for (const FedFragments::Row& fragment : fragments) {
    if (fragment.fed < firstTcdsFed || fragment.fed > lastTcdsFed || fragment.size < smallestSize) continue;
    const std::uint64_t number = wordAt(payload, fragment.offset + numberOffset);
    if (found && *found != number) {
      throw DamagedPayload(fragment.offset,
                           fmt::format("the TCDS fragment of FED {} says event {}, but another says {}; set "
                                       "useL1EventID to take the number of the event's header",
                                       fragment.fed, number, *found));
    }
    found = number;
  }
  return found;
}

}  // namespace pixreco::daq
