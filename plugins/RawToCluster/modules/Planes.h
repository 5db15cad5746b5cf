// The calibration and the thresholds of single modules, such as the planes of a telescope.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include <pixreco/framework/Setting.h>

#include "../src/cpu/PlainClusterizer.h"

namespace pixreco {

/// An entry of the parameter `planes`. What it leaves out is as for all other modules.
struct Plane {
  static Plane read(const Setting& setting);
  /// The manual shows this for a default, but the default has no entry.
  std::string text() const { return {}; }

  Setting module;  ///< It can be checked only once the geometry is known.
  std::optional<float> gain = {};
  std::optional<float> offset = {};
  std::optional<std::int32_t> pixelThreshold = {};
  std::optional<std::int32_t> seedThreshold = {};
  std::optional<std::int32_t> clusterThreshold = {};
};

/// The entries, looked up by module index.
class Planes {
 public:
  /// The last two arguments stand in for what an entry leaves out.
  Planes(std::span<const Plane> planes, std::size_t modules, float gain, const detail::ModuleThresholds& thresholds);

  /// Replaces the charges in the modules that have a gain or an offset. Row i of the digis is that of pixel i.
  void calibrate(View<const Pixels> pixels, View<Digis> digis) const;

  /// It has those of every module, or is empty if there are no entries.
  std::span<const detail::ModuleThresholds> thresholds() const { return thresholds_; }

 private:
  struct Line {
    float gain;
    float offset;
  };

  std::vector<std::optional<Line>> lines_;
  std::vector<detail::ModuleThresholds> thresholds_;
};

}  // namespace pixreco
