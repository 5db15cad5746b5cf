#pragma once

#include <cstdint>

#include <pixreco/conditions/detail/MaskedChannels.h>

namespace pixreco::monitoring {

/// What the module that made the clusters has left out, in any range of runs.
struct JobMasks {
  void add(const detail::MaskedChips& more) {
    chips.listed.insert(more.listed.begin(), more.listed.end());
    chips.unread.insert(more.unread.begin(), more.unread.end());
    chips.regional = more.regional;
    if (chips.cabling == nullptr) chips.cabling = more.cabling;
  }

  void add(const detail::MaskedPixels& more) {
    pixels.pixels.insert(more.pixels.begin(), more.pixels.end());
    pixels.wholeModules.insert(more.wholeModules.begin(), more.wholeModules.end());
  }

  bool hasChip(std::uint32_t module, std::uint32_t chip) const {
    return chips.listed.contains({module, chip}) || chips.unread.contains({module, chip}) ||
           pixels.wholeModules.contains(module);
  }

  /// From 0 for a module that is all masked to 1 for one that has no masked chip. It holds for any detector.
  double unmaskedShareOf(std::uint32_t module) const {
    double unmasked = 0;
    for (std::uint32_t chip = 0; chip < phase1::chipsPerModule; ++chip) {
      if (!hasChip(module, chip)) ++unmasked;
    }
    return unmasked / phase1::chipsPerModule;
  }

  detail::MaskedChips chips;
  detail::MaskedPixels pixels;
};

}  // namespace pixreco::monitoring
