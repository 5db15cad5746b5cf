// Finds the dead and the hot chips. docs/monitoring.md states the test.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "../Outliers.h"
#include "HotPixels.h"

namespace pixreco::monitoring {

struct ChipVerdict {
  enum class Kind { Good, Dead, Hot, Masked };

  std::uint32_t module, chip;
  std::uint64_t digis;
  std::uint64_t usualDigis = 0;  ///< the upper quartile of its peers
  Kind kind = Kind::Good;
};

struct ChipVerdicts {
  /// With fewer events, the spread of a chip's digis is too uncertain for any test.
  static constexpr std::uint64_t fewestEvents = 30;

  /// That of the chip which has the pixel.
  const ChipVerdict& of(const Geometry& geometry, const HotPixel& pixel) const;
  std::vector<ChipVerdict> ofKind(ChipVerdict::Kind kind) const;

  std::vector<ChipVerdict> chips;  ///< at chipIndexOf()
  std::size_t tooQuietToTell = 0;  ///< chips that could be without a digi by chance
  /// About as many events would tell for all of those. It is 0 if that cannot be estimated.
  std::uint64_t eventsNeeded = 0;
};

struct ChipEvidence {
  const Geometry& geometry;
  std::uint64_t events;
  const HistogramData& digis;
  const HistogramData& squares;
  const JobMasks& masks;
  const Outliers& modules;
  std::span<const HotPixel> hotPixels;  ///< A chip is not blamed for a few of these.
};

ChipVerdicts judgeChips(const ChipEvidence& evidence);

}  // namespace pixreco::monitoring
