// The payload of a DAQ event is FED fragments, one after another. Each is made of 64-bit words:
//
//     | header: FED id in bits 19-8 | data ... | trailer: length in words, in bits 55-32 |
//
// Only its trailer tells where a fragment begins, so a payload is walked from its end.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include <pixreco/DataFormats/RawData.h>

namespace pixreco::daq {

using Bytes = std::span<const std::uint8_t>;

constexpr std::size_t wordBytes = 8;
constexpr std::size_t smallestFragmentBytes = 2 * wordBytes;

/// These take bytes that begin with a header, or that end with a trailer.
std::uint32_t fedInHeader(Bytes fragment);
std::uint64_t sizeInTrailer(Bytes fragment);

std::uint32_t crc32c(Bytes bytes);

struct DamagedPayload : std::runtime_error {
  DamagedPayload(std::size_t byte, const std::string& cause) : std::runtime_error(cause), offset(byte) {}
  std::size_t offset;  ///< Where in the payload the damage is.
};

/// The payload's fragments, from first to last. Throws a DamagedPayload.
std::vector<FedFragments::Row> findFragments(Bytes payload);

/// The 64-bit event number that CMS's trigger control system, the TCDS, has put in its fragment, if the payload has
/// one. Throws a DamagedPayload if two such fragments disagree.
std::optional<std::uint64_t> tcdsEventNumber(Bytes payload, std::span<const FedFragments::Row> fragments);

}  // namespace pixreco::daq
