// The rules of clustering that are off by default: thresholds for single pixels, and joining pixels that do not touch.
#pragma once

#include <cstdint>
#include <optional>

#include <pixreco/DataFormats/table/HostDevice.h>

namespace pixreco::detail {

/// The least charges in a module, in electrons.
struct ModuleThresholds {
  std::int32_t pixel = 0;  ///< A pixel with less is removed.
  std::int32_t seed = 0;   ///< A cluster needs a pixel with this much.
  /// It takes the place of the charge cut of the module's layer.
  std::optional<std::int32_t> cluster = {};
};

/// With the defaults, both back ends take a faster path that knows nothing of these rules.
struct ClusterRules {
  /// A key has room for a step of this many rows off the module's edge.
  static constexpr int maxDistance = 1000;

  PIXRECO_INLINE ModuleThresholds thresholdsOf(std::uint32_t module) const {
    return byModule != nullptr ? byModule[module] : everywhere;
  }

  PIXRECO_INLINE bool hasThresholds() const {
    return everywhere.pixel > 0 || everywhere.seed > 0 || byModule != nullptr;
  }
  PIXRECO_INLINE bool hasDistance() const { return rowDistance != 1 || columnDistance != 1; }
  PIXRECO_INLINE bool areDefault() const { return !hasThresholds() && !hasDistance(); }

  int rowDistance = 1;
  int columnDistance = 1;
  ModuleThresholds everywhere = {};
  const ModuleThresholds* byModule = nullptr;  ///< If it is not null, it takes the place of `everywhere`.
};

}  // namespace pixreco::detail
