#pragma once

#include <optional>

#include <pixreco/CUDAUtilities/Mirrored.h>

namespace pixreco {

struct PixelAddress {
  std::uint16_t module, row, column;
};

namespace detail {
struct OptionTables;
}

/// A set of modules, ready for use on the host and the GPU.
class ModuleSet {
 public:
  ModuleSet() = default;
  explicit ModuleSet(std::span<const std::uint16_t> modules);

 private:
  friend struct detail::OptionTables;
  Mirrored<std::uint8_t> flags_;  // for every 16-bit index, or empty
};

/// A set of pixels, ready for use on the host and the GPU.
class PixelSet {
 public:
  PixelSet() = default;
  explicit PixelSet(std::vector<PixelAddress> pixels);

 private:
  friend struct detail::OptionTables;
  Mirrored<std::uint32_t> moduleStart_, cells_;
};

/// What clustering can be told beside the thresholds. Keep it until the work that uses it has ended.
struct ClusterOptions {
  bool useQuality = true;                ///< ignore the words of chips that the cabling marks as bad
  std::optional<bool> removeDuplicates;  ///< by default yes for raw data, and no for pixels
  ModuleSet morphing;                    ///< where to heal clusters that lost pixels have broken
  PixelSet noisyPixels;                  ///< removed, with charge 0
};

}  // namespace pixreco
