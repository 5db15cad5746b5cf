#pragma once

#include <fmt/format.h>

#include <numeric>

#include "ClusterModule.h"

namespace pixreco {

/// A ClusterModule that knows the detector only by its geometry.
struct GeometryClusterModule : ClusterModule {
  using ClusterModule::ClusterModule;

  Parameter<std::optional<std::vector<std::uint16_t>>> morphingRegion{
      this, "morphingRegion", {}, "Indices of the modules in which to morph; by default all"};

  Condition<Geometry> geometry{this};
  Condition<detail::MaskedPixels> maskedPixels{this, [this](const Conditions& known) { return readPixels(known); }};
  Condition<ClusterOptions> options{this, [this](const Conditions& known) { return readOptions(known); }};

  detail::MaskedPixels readPixels(const Conditions& known) const {
    return readNoisyPixels(*noisyPixels, *noisyPixelsFile, known.job(), ModuleList(known[geometry]));
  }

  ClusterOptions readOptions(const Conditions& known) const {
    const std::span<const ModuleShape> shapes = known[geometry].shapes().host();
    return {.removeDuplicates = *removeDuplicates,
            .morphing = modulesToMorph(shapes.size()),
            .noisyPixels = pixelSetOf(known[maskedPixels], shapes)};
  }

  /// The region is checked even if morphing is off.
  ModuleSet modulesToMorph(std::size_t count) const {
    std::vector<std::uint16_t> all(count);
    std::iota(all.begin(), all.end(), 0);
    const std::vector<std::uint16_t> chosen = morphingRegion->value_or(all);
    for (const std::uint16_t module : chosen) {
      if (module >= count)
        morphingRegion.fail(fmt::format("the geometry has no module {}; its last is {}", module, count - 1));
    }
    return *morphing ? ModuleSet(chosen) : ModuleSet();
  }
};

}  // namespace pixreco
