#pragma once

#include <optional>

#include <pixreco/CUDAUtilities/Mirrored.h>
#include <pixreco/conditions/detail/ChipLookup.h>

namespace pixreco {

/// Which chip of the Phase-1 detector is read through which FED and link.
class Cabling {
 public:
  struct Chip {
    std::uint32_t fed, link, roc;  ///< The link and the ROC count from 1.
    std::uint32_t detId, module;
    std::uint32_t number;  ///< The chip's number in its module, from 0 to 15.
    bool bad = false;      ///< Its pixels are left out only if the option useQuality is set.
    bool skipped = false;  ///< Its pixels are always left out.
  };

  struct Word {
    std::uint32_t fed, bits;
  };

  /// Throws std::invalid_argument, naming the FED or chip, if something is out of range or listed twice.
  Cabling(std::vector<std::uint32_t> fedIds, std::vector<Chip> chips);

  /// The FEDs to unpack, in order.
  std::span<const std::uint32_t> fedIds() const { return fedIds_.host(); }
  /// The chips, sorted by FED, link and ROC.
  std::span<const Chip> chips() const { return chips_; }
  std::span<const Chip> chipsOnLink(std::uint32_t fed, std::uint32_t link) const;

  /// The word that the detector sends for a pixel. Gives nothing if its chip is not cabled.
  std::optional<Word> pack(std::uint32_t module, std::uint32_t row, std::uint32_t column, std::uint8_t adc) const;

  friend detail::ChipLookup lookupOf(const Cabling& cabling, Memory memory);

 private:
  void buildLookup();

  std::vector<Chip> chips_;
  // For each place on each module, the index in chips_ of the chip that is there, or -1.
  std::vector<std::int32_t> chipAt_;
  Mirrored<std::uint32_t> fedIds_, fedModuleStart_, fedModules_;
  Mirrored<detail::ChipEntry> entries_;
};

}  // namespace pixreco
