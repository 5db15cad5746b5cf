#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include <pixreco/CUDAUtilities/Mirrored.h>
#include <pixreco/conditions/Phase1.h>
#include <pixreco/conditions/detail/ModuleLookup.h>

namespace pixreco {

/// A module's sensor and its place. Lengths are in cm.
struct ModuleGeometry {
  struct Axis {
    std::uint32_t pixels;
    float pitch;
    float shift;        ///< How far the Lorentz drift moves the charge.
    float chargeWidth;  ///< How far the Lorentz drift spreads the charge.
    float origin;       ///< The detector's origin in the module's frame.
    float sigma[3];     ///< The Phase-1 resolutions of a wide cluster, of one pixel and of one big pixel.
  };

  std::uint32_t detId;
  std::uint32_t layer;
  std::uint32_t barrel;  ///< 1 in the barrel, 0 in a disk
  Axis x, y;             ///< along the rows and along the columns
  float thickness;
  float originZ;
  float position[3];
  float rotation[3][3];  ///< its rows are the module's x, y and z axes

  /// Sets the origins from the position and the rotation.
  void deriveOrigin();
};

/// The part of a module's geometry that clustering needs.
struct ModuleShape {
  std::uint16_t rows, columns;
  std::uint32_t layer;
};

/// The modules of a pixel detector, in the order of their layers.
class Geometry {
 public:
  enum class Sensors {
    Phase1,   ///< with big pixels, and resolutions for each module
    Uniform,  ///< pixels all alike, and standard resolutions
  };

  static constexpr std::uint32_t maxModules = 65'000, maxPixels = 2048, maxLayers = 1000;

  struct InvalidModule : std::invalid_argument {
    InvalidModule(std::size_t index, const std::string& cause);
    std::size_t module;
  };

  /// Throws std::invalid_argument, or an InvalidModule, if anything is out of range or inconsistent.
  Geometry(Sensors sensors, std::vector<ModuleGeometry> modules);

  Sensors sensors() const { return sensors_; }
  std::uint32_t layers() const { return modules_.host().back().layer + 1; }
  const Mirrored<ModuleGeometry>& modules() const { return modules_; }
  const Mirrored<ModuleShape>& shapes() const { return shapes_; }
  /// Each layer's first module, and then the number of modules.
  const Mirrored<std::uint32_t>& layerStart() const { return layerStart_; }

  /// The index of the module that has this detector id, if there is one.
  std::optional<std::uint32_t> moduleOf(std::uint32_t detId) const {
    const std::uint32_t module = moduleLookup(Memory::Host).find(detId);
    if (module == detail::ModuleLookup::notFound) return std::nullopt;
    return module;
  }
  /// The same search as a small value, which a kernel can take as an argument.
  detail::ModuleLookup moduleLookup(Memory memory) const { return {lookupSlots_.in(memory), lookupSlotBits_}; }

 private:
  void checkModules() const;
  void describeLayers();
  void indexByDetId();

  Sensors sensors_;
  Mirrored<ModuleGeometry> modules_;
  Mirrored<ModuleShape> shapes_;
  Mirrored<std::uint32_t> layerStart_;
  Mirrored<detail::ModuleLookup::Slot> lookupSlots_;
  std::uint32_t lookupSlotBits_ = 0;
};

}  // namespace pixreco
