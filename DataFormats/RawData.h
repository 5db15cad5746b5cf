#pragma once

#include <pixreco/DataFormats/table/HostTable.h>

namespace pixreco {

// A FED (front-end driver) is a readout board, and its fragment is the data that it sends for one event.
// An event's raw data are two tables, so that a source can pass on its bytes as they lie in the file.

PIXRECO_TABLE(FedBytes, (std::uint8_t, byte, "", "The event's fragments, and whatever frames them"));

PIXRECO_TABLE(FedFragments,
              (std::uint32_t, fed, "", "FED id, unique in the event"),
              (std::uint32_t, offset, "B", "Where the fragment begins in the event's bytes"),
              (std::uint32_t, size, "B", "Length of the fragment, header and trailer included"));

// These limits are far above real use. An event has some 700 FEDs, and those of the pixel detector take 250 kB.
constexpr std::uint32_t maxFeds = 4096;
constexpr std::uint32_t maxRawEventBytes = 256 * 1024 * 1024;

/// One fragment's bytes. Throws std::invalid_argument if the fragment is not within the event's bytes.
std::span<const std::uint8_t> bytesOf(const FedFragments::Row& fragment, View<const FedBytes> bytes);

/// Owns an event's raw data, outside the framework.
class RawEvent {
 public:
  /// Throws std::invalid_argument if the event has that FED already.
  void add(std::uint32_t fed, std::span<const std::byte> fragment);

  View<const FedFragments> fragments() const { return fragments_.view(); }
  View<const FedBytes> bytes() const { return bytes_.view(); }

 private:
  HostTable<FedFragments> fragments_;
  HostTable<FedBytes> bytes_;
};

}  // namespace pixreco
