// Bad chips and noisy pixels that the user lists, in the configuration or in a CSV file.
#pragma once

#include <set>

#include <pixreco/RawToCluster/ClusterOptions.h>
#include <pixreco/conditions/Cabling.h>
#include <pixreco/conditions/Geometry.h>
#include <pixreco/conditions/detail/MaskedChannels.h>
#include <pixreco/framework/JobInfo.h>
#include <pixreco/framework/Setting.h>

#include "../src/Settings.h"
#include "MaskEntries.h"

namespace pixreco {

/// An entry of a mask. Its limits depend on the conditions, which are loaded later. So it keeps its whole setting, with
/// which an error can still name the place in the configuration.
struct MaskEntry {
  /// The manual shows this for a default, but no default has an entry.
  std::string text() const { return {}; }

  Setting setting;
};

struct NoisyPixel : MaskEntry {
  static NoisyPixel read(const Setting& setting);
};

struct BadChip : MaskEntry {
  static BadChip read(const Setting& setting);
};

detail::MaskedPixels readNoisyPixels(std::span<const NoisyPixel> listed, const std::optional<std::string>& file,
                                     const JobInfo& job, const ModuleList& modules);
PixelSet pixelSetOf(const detail::MaskedPixels& masked, std::span<const ModuleShape> shapes);

using ChipSet = std::set<detail::ChipName>;

/// The modules must be those of Phase-1.
ChipSet readBadChips(std::span<const BadChip> listed, const std::optional<std::string>& file, const JobInfo& job,
                     const ModuleList& modules);

/// The chips that give no digi with these conditions, whatever the user lists.
ChipSet unreadChips(const Cabling& cabling, const Gains& gains, bool useQuality);

/// The cabling with these chips skipped.
Cabling withBadChips(const Cabling& cabling, const ChipSet& bad);

/// Where these chips lie in the modules of a Phase-1 geometry.
detail::BadChipAreas areasOfBadChips(const Geometry& geometry, const ChipSet& bad);

}  // namespace pixreco
