#pragma once

#include <pixreco/DataFormats/table/Table.h>

namespace pixreco {

/// The rawId of an error that belongs to no detector.
constexpr std::uint32_t noDetector = 0xFFFF'FFFF;

/// The values of the type column, as CMSSW numbers them.
enum class FedErrorType : std::uint8_t {
  None = 0,
  MaskedChannel = 25,
  FifoNearlyFull = 28,
  Timeout = 29,
  TbmTrailer = 30,
  EventNumber = 31,
  WrongFedId = 32,
  BadTrailer = 33,
  WrongSize = 34,
  InvalidChip = 36,
  InvalidPixel = 37,
  Crc = 39,
  Overflow = 40,
};

/// Errors are listed FED by FED. Those of a fragment's headers and trailers come before those of its words.
PIXRECO_TABLE(FedErrors,
              (std::uint32_t, fed, "", "FED id"),
              (std::uint32_t, type, "", "Error type, 25 to 40"),
              (std::uint32_t, rawId, "", "Detector id; 4294967295 if there is none"),
              (std::uint64_t, word, "", "The offending word"));

}  // namespace pixreco
