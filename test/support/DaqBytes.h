// DAQ files, put together without any of the code that reads or writes them.
#pragma once

#include <string>

#include "Reconstruct.h"

namespace pixreco::test {

inline std::uint32_t plainCrc32c(const std::string& bytes) {
  std::uint32_t crc = ~0U;
  for (const unsigned char byte : bytes) {
    crc ^= byte;
    for (int bit = 0; bit < 8; ++bit) crc = crc >> 1 ^ (crc % 2 == 1 ? 0x82F6'3B78 : 0);
  }
  return ~crc;
}

inline std::string littleEndian(std::uint64_t value, std::size_t bytes) {
  return {reinterpret_cast<const char*>(&value), bytes};
}

inline std::string daqEventOfPayload(std::uint32_t event, const std::string& payload, int version = 6) {
  return littleEndian(version, 4) + littleEndian(316000, 4) + littleEndian(7, 4) + littleEndian(event, 4) +
         littleEndian(payload.size(), 4) + littleEndian(plainCrc32c(payload), 4) + payload;
}

/// With the fragments in falling order.
inline std::string daqEvent(std::uint32_t event, const Feds& feds, int version = 6) {
  std::string payload;
  for (const auto& [fed, words] : feds)
    payload.insert(0, reinterpret_cast<const char*>(words.data()), 8 * words.size());
  return daqEventOfPayload(event, payload, version);
}

inline std::string daqFile(int version, const std::vector<std::string>& events) {
  std::string body;
  for (const std::string& event : events) body += event;
  const std::string header =
      version == 1 ? "RAW_0001" + littleEndian(24, 2) + littleEndian(events.size(), 2)
                   : "RAW_0002" + littleEndian(32, 4) + littleEndian(events.size(), 4) + littleEndian(316000, 4);
  return header + littleEndian(7, 4) + littleEndian(header.size() + 12 + body.size(), 8) + body;
}

}  // namespace pixreco::test
