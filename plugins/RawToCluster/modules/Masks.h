// Bad chips and noisy pixels that the user lists, in the configuration or in a CSV file.
#pragma once

#include <functional>

#include <pixreco/RawToCluster/ClusterOptions.h>
#include <pixreco/conditions/Cabling.h>
#include <pixreco/conditions/Geometry.h>
#include <pixreco/framework/JobInfo.h>
#include <pixreco/framework/Setting.h>

namespace pixreco {

/// An entry of a mask. Its limits depend on the conditions, so it is checked later and keeps its place for that.
struct MaskEntry {
  std::string text() const { return {}; }  // no default has an entry

  Setting setting;
};

struct NoisyPixel : MaskEntry {
  static NoisyPixel read(const Setting& setting);
};

struct BadChip : MaskEntry {
  static BadChip read(const Setting& setting);
};

PixelSet readNoisyPixels(std::span<const NoisyPixel> listed, const std::optional<std::string>& file, const JobInfo& job,
                         std::uint32_t modules, const std::function<ModuleShape(std::uint32_t module)>& shapeOf);

/// The cabling with the listed chips skipped.
Cabling withBadChips(const Cabling& cabling, std::span<const BadChip> listed, const std::optional<std::string>& file,
                     const JobInfo& job);

}  // namespace pixreco
