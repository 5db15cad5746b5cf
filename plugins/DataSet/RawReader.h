// A raw.bin is events, one after another. An event is a count of FEDs, and then each FED's id, size and fragment:
//
//     | FEDs | id | size | fragment ... | id | size | fragment ... | FEDs | id | size | ...
//
// All numbers have 32 bits. Nothing says how long an event is, so the only way to the next one is along this chain.
// In these readers, a link is one id with its size. It has nothing to do with the links that are a FED's inputs.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include <pixreco/DataFormats/RawData.h>
#include <pixreco/io/InputFile.h>

namespace pixreco {

/// Events that follow one another in a raw.bin.
struct RawEvents {
  struct Event {
    std::uint64_t offset, size;
    std::span<const FedFragments::Row> fragments = {};
    // One of these two is set: the event is either in memory or still in the file.
    const std::uint8_t* bytes = nullptr;
    const InputFile* file = nullptr;
  };

  std::vector<Event> events;

  // These own what the events point to.
  std::vector<FedFragments::Row> fragments;
  std::shared_ptr<const void> bytesOrFile;
};

/// Finds the events of one raw.bin.
class RawReader {
 public:
  virtual ~RawReader() = default;

  /// The next events, which may be none; null at the end. It throws after the last whole event of a damaged file.
  virtual std::shared_ptr<const RawEvents> next() = 0;
};

/// Four words of the file that may be a link and the header of its fragment.
struct PossibleLink {
  std::uint32_t fed, size, headerLow, headerHigh;

  /// A fragment's header begins with the digit 5, and repeats the FED's id. Data seldom look like that.
  bool isLikely() const { return (headerHigh >> 28) == 5 && ((headerLow >> 8) & 0xFFF) == fed; }

  /// The distance to the next link, or to the next event's count.
  std::uint64_t bytesToNext() const { return sizeof fed + sizeof size + std::uint64_t{size}; }
};

}  // namespace pixreco
