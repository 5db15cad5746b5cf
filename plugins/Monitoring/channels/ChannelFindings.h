// What the tests of chips and pixels have found, for the page, the summary and the masks.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <pixreco/framework/Summary.h>

#include "ChipVerdicts.h"

namespace pixreco::monitoring {

struct PixelVerdicts {
  std::vector<HotPixel> hot;  ///< without those in a hot chip
  std::uint64_t digisSureToBeFound;
};

struct ChannelFindings {
  void addTo(Summary& summary) const;

  /// It is empty unless chips or pixels were counted.
  std::string keyFigures() const;
  /// The sections on chips and pixels, and one that names the tests that were not switched on.
  std::string sections() const;

  /// They have what was found and what the user had listed already, so that they can replace the job's own masks.
  std::string badChipsCsv() const;
  std::string noisyPixelsCsv() const;

  /// A sentence that says which chips or pixels could not be judged, or nothing.
  std::string doubtAboutChips() const;
  std::string doubtAboutPixels() const;

  const Geometry& geometry;
  const JobMasks& masks;
  std::uint64_t events;
  std::optional<ChipVerdicts> chips = {};
  std::optional<PixelVerdicts> pixels = {};
};

}  // namespace pixreco::monitoring
