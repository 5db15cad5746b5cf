// The headers of a CMS DAQ file, as they lie on disk. docs/formats.md describes the rest.
#pragma once

#include <isa-l/crc.h>

#include <cstdint>
#include <span>

namespace pixreco::daq {

struct FileHeaderStart {
  char mark[4] = {'R', 'A', 'W', '_'};
  char version[4];
  std::uint16_t headerBytes;
};

struct FileHeader1 {
  FileHeaderStart start;
  std::uint16_t events;
  std::uint32_t luminosityBlock;
  std::uint64_t fileBytes;
};
static_assert(sizeof(FileHeader1) == 24);

struct FileHeader2 {
  FileHeaderStart start{.version = {'0', '0', '0', '2'}, .headerBytes = 32};
  std::uint16_t dataType = 0;
  std::uint32_t events = 0, run = 0, luminosityBlock = 0;
  std::uint64_t fileBytes = 0;
};
static_assert(sizeof(FileHeader2) == 32);

struct EventHeader {
  std::uint16_t version, flags;
  std::uint32_t run, luminosityBlock, event, payloadBytes, crc;
};
static_assert(sizeof(EventHeader) == 24);

inline std::uint32_t crc32c(std::span<const std::uint8_t> bytes) {
  return ~crc32_iscsi(const_cast<std::uint8_t*>(bytes.data()), static_cast<int>(bytes.size()), ~0U);
}

inline std::uint32_t fedOfHeader(std::uint64_t word) { return word >> 8 & 0xFFF; }
inline std::uint64_t bytesOfTrailer(std::uint64_t word) { return 8 * (word >> 32 & 0xFF'FFFF); }

}  // namespace pixreco::daq
