// Bad chips and noisy pixels that the user lists, in the configuration or in a CSV file.
#pragma once

#include <set>

#include <pixreco/RawToCluster/ClusterOptions.h>
#include <pixreco/conditions/Cabling.h>
#include <pixreco/conditions/Geometry.h>
#include <pixreco/framework/JobInfo.h>
#include <pixreco/framework/Setting.h>

#include "../src/Settings.h"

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

/// `shapes` has an entry for each module of the detector.
PixelSet readNoisyPixels(std::span<const NoisyPixel> listed, const std::optional<std::string>& file, const JobInfo& job,
                         std::span<const ModuleShape> shapes);

/// Pairs of a module's index and a chip's number in that module.
using ChipSet = std::set<std::pair<std::uint32_t, std::uint32_t>>;

ChipSet readBadChips(std::span<const BadChip> listed, const std::optional<std::string>& file, const JobInfo& job,
                     std::uint32_t modules);

/// The cabling with these chips skipped.
Cabling withBadChips(const Cabling& cabling, const ChipSet& bad);

/// Where these chips lie in the modules of a Phase-1 geometry.
detail::BadChipAreas areasOfBadChips(const Geometry& geometry, const ChipSet& bad);

}  // namespace pixreco
