// DAQ files, put together without any of the code that reads or writes them.
#pragma once

#include <string>

#include "Reconstruct.h"

namespace pixreco::test {

inline std::uint32_t plainCrc32c(const std::string& bytes) {
  constexpr std::uint32_t reversedPolynomial = 0x82F6'3B78;
  std::uint32_t crc = ~0U;
  for (const unsigned char byte : bytes) {
    crc ^= byte;
    for (int bit = 0; bit < 8; ++bit) {
      const bool lowestBitIsSet = crc % 2 == 1;
      crc >>= 1;
      if (lowestBitIsSet) crc ^= reversedPolynomial;
    }
  }
  return ~crc;
}

inline std::string littleEndian(std::uint64_t value, std::size_t bytes) {
  return {reinterpret_cast<const char*>(&value), bytes};
}

constexpr std::uint32_t daqRun = 316000;
constexpr std::uint32_t daqLuminosityBlock = 7;

inline std::string daqEventOfPayload(std::uint32_t event, const std::string& payload, int version = 6) {
  std::string bytes = littleEndian(version, 4);
  bytes += littleEndian(daqRun, 4);
  bytes += littleEndian(daqLuminosityBlock, 4);
  bytes += littleEndian(event, 4);
  bytes += littleEndian(payload.size(), 4);
  bytes += littleEndian(plainCrc32c(payload), 4);
  return bytes + payload;
}

/// The fragments are in falling order of their FED ids.
inline std::string daqEvent(std::uint32_t event, const Feds& feds, int version = 6) {
  std::string payload;
  for (const auto& [fed, words] : feds)
    payload.insert(0, reinterpret_cast<const char*>(words.data()), 8 * words.size());
  return daqEventOfPayload(event, payload, version);
}

inline std::string daqFile(int version, const std::vector<std::string>& events) {
  std::string body;
  for (const std::string& event : events) body += event;

  const std::size_t headerSize = version == 1 ? 24 : 32;
  std::string header;
  if (version == 1) {
    header = "RAW_0001" + littleEndian(headerSize, 2) + littleEndian(events.size(), 2);
  } else {
    header = "RAW_0002" + littleEndian(headerSize, 4) + littleEndian(events.size(), 4) + littleEndian(daqRun, 4);
  }
  header += littleEndian(daqLuminosityBlock, 4);
  header += littleEndian(headerSize + body.size(), 8);
  return header + body;
}

}  // namespace pixreco::test
