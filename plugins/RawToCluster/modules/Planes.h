// The calibration and the thresholds of single modules, such as the planes of a telescope.
#pragma once

#include <optional>
#include <span>

#include <pixreco/framework/Setting.h>

#include "../src/Settings.h"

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

  void addTo(detail::Phase2Settings& settings, Memory memory) const {
    settings.ownGains = gains_.in(memory);
    settings.clustering.rules.byModule = thresholds_.in(memory);
  }

 private:
  // Each has an entry for every module, or is empty if no plane is listed.
  Mirrored<std::optional<detail::ModuleGain>> gains_;
  Mirrored<detail::ModuleThresholds> thresholds_;
};

}  // namespace pixreco
