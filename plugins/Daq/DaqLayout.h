// The headers of a CMS DAQ file, as they lie on disk. docs/formats.md describes the rest.
#pragma once

#include <cstdint>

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
  /// The flag of an event that is not real data.
  static constexpr std::uint16_t simulatedFlag = 1;

  std::uint16_t version, flags;
  std::uint32_t run, luminosityBlock, event, payloadBytes, crc;
};
static_assert(sizeof(EventHeader) == 24);

}  // namespace pixreco::daq
