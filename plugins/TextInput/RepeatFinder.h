#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "NumberSet.h"
#include "PixelTable.h"

namespace pixreco::input {

/// Notices when an event number comes a second time in a series of tables of pixels.
///
/// While the numbers rise, none can repeat, and this remembers only the latest. Once one fails to rise, it reads the
/// earlier numbers again, and keeps a set of them from then on.
class RepeatFinder {
 public:
  struct Place {
    const PixelFile* file;
    std::uint64_t line;
  };

  explicit RepeatFinder(const PixelFormat& format) : format_(&format) {}

  void beginFile(const PixelFile& file) { files_.push_back(&file); }

  /// Takes each event of the files in turn. If its number has come before, gives the place where it did.
  std::optional<Place> add(std::uint64_t number);

 private:
  using Visit = std::function<void(std::uint64_t number, Place place)>;

  void forEachEarlierEvent(const Visit& visit) const;

  const PixelFormat* format_;
  std::vector<const PixelFile*> files_;
  std::uint64_t events_ = 0;
  std::uint64_t latest_ = 0;
  std::optional<NumberSet> seen_;
};

}  // namespace pixreco::input
