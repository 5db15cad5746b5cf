#include <algorithm>
#include <bit>
#include <cmath>

#include <pixreco/DataFormats/FedErrors.h>
#include <pixreco/conditions/Geometry.h>

#include "Plausible.h"

namespace pixreco {
namespace {

template <class... Arguments>
[[noreturn]] void fail(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  throw std::invalid_argument(fmt::format(format, std::forward<Arguments>(arguments)...));
}

void checkAxis(const ModuleGeometry::Axis& axis, const char* pixels) {
  if (axis.pixels < 1 || axis.pixels > Geometry::maxPixels)
    fail("{} {} is not from 1 to {}", axis.pixels, pixels, Geometry::maxPixels);
  checkPlausible("the pitch", axis.pitch);
  if (axis.pitch <= 0) fail("the pitch of the {} is {}, not positive", pixels, axis.pitch);
  checkPlausible("the shift", axis.shift);
  checkPlausible("the charge width", axis.chargeWidth);
  checkPlausible("the origin", axis.origin);
  for (const float sigma : axis.sigma) checkPlausible("a resolution", sigma);
}

float dot(const float (&a)[3], const float (&b)[3]) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

/// The rows of a rotation have length 1, are perpendicular to one another, and form a right-handed frame.
void checkRotation(const float (&rows)[3][3]) {
  constexpr float tolerance = 2e-3F;  // This lets through entries that were rounded to three decimals.
  const auto isNear = [](float value, float expected) { return std::abs(value - expected) <= tolerance; };
  for (int i = 0; i < 3; ++i) {
    for (int j = 0; j < i; ++j) {
      if (!isNear(dot(rows[i], rows[j]), 0))
        fail("the matrix is no rotation: its rows {} and {} are not perpendicular", j + 1, i + 1);
    }
    const float squaredLength = dot(rows[i], rows[i]);
    if (!isNear(squaredLength, 1))
      fail("the matrix is no rotation: its row {} has length {:.4g}", i + 1, std::sqrt(squaredLength));
  }
  const auto& [x, y, z] = rows;
  const float yCrossZ[3] = {y[1] * z[2] - y[2] * z[1], y[2] * z[0] - y[0] * z[2], y[0] * z[1] - y[1] * z[0]};
  if (dot(x, yCrossZ) < 0) fail("the matrix is no rotation: it is a reflection");
}

void checkModule(const ModuleGeometry& module, std::uint32_t previousLayer, Geometry::Sensors sensors) {
  for (const float coordinate : module.position) checkPlausible("the position", coordinate);
  checkRotation(module.rotation);
  checkAxis(module.x, "rows");
  checkAxis(module.y, "columns");
  checkPlausible("the origin", module.originZ);
  checkPlausible("the thickness", module.thickness);
  if (module.thickness <= 0) fail("the thickness is {}, not positive", module.thickness);
  if (module.layer >= Geometry::maxLayers) fail("layer {} is not below {}", module.layer, Geometry::maxLayers);
  if (module.layer < previousLayer) fail("layer {} comes after layer {}", module.layer, previousLayer);
  if (module.detId == noDetector) fail("{} is reserved for no detector", module.detId);
  if (sensors == Geometry::Sensors::Phase1 && (module.x.pixels != phase1::rows || module.y.pixels != phase1::columns)) {
    fail("a Phase-1 module has {} x {} pixels", phase1::rows, phase1::columns);
  }
}

}  // namespace

void ModuleGeometry::deriveOrigin() {
  const float toOrigin[3] = {-position[0], -position[1], -position[2]};
  x.origin = dot(rotation[0], toOrigin);
  y.origin = dot(rotation[1], toOrigin);
  originZ = dot(rotation[2], toOrigin);
}

Geometry::InvalidModule::InvalidModule(std::size_t index, const std::string& cause)
    : std::invalid_argument(fmt::format("module {}: {}", index, cause)), module(index) {}

Geometry::Geometry(Sensors sensors, std::vector<ModuleGeometry> modules)
    : sensors_(sensors), modules_(std::move(modules)) {
  checkModules();
  describeLayers();
  indexByDetId();
}

void Geometry::checkModules() const {
  if (modules_.size() < 1 || modules_.size() > maxModules)
    fail("there are {} modules, not 1 to {}", modules_.size(), maxModules);
  for (std::size_t index = 0; index < modules_.size(); ++index) {
    const std::uint32_t previousLayer = index > 0 ? modules_[index - 1].layer : 0;
    try {
      checkModule(modules_[index], previousLayer, sensors_);
    } catch (const std::invalid_argument& error) {
      throw InvalidModule(index, error.what());
    }
  }
}

void Geometry::describeLayers() {
  std::vector<ModuleShape> shapes;
  std::vector<std::uint32_t> layerStart;
  for (std::uint32_t index = 0; index < modules_.size(); ++index) {
    const ModuleGeometry& module = modules_[index];
    // This module starts its layer if that is new, and also any empty layers before it.
    layerStart.resize(module.layer + 1, index);
    shapes.push_back(
        {static_cast<std::uint16_t>(module.x.pixels), static_cast<std::uint16_t>(module.y.pixels), module.layer});
  }
  layerStart.push_back(modules_.size());
  shapes_ = Mirrored(std::move(shapes));
  layerStart_ = Mirrored(std::move(layerStart));
}

void Geometry::indexByDetId() {
  using Lookup = detail::ModuleLookup;
  lookupSlotBits_ = std::bit_width(2 * modules_.size());
  std::vector<Lookup::Slot> slots(std::size_t{1} << lookupSlotBits_);
  const Lookup lookup{slots.data(), lookupSlotBits_};
  for (std::uint32_t index = 0; index < modules_.size(); ++index) {
    const std::uint32_t detId = modules_[index].detId;
    Lookup::Slot& slot = slots[lookup.slotOf(detId)];
    if (slot.module != Lookup::notFound)
      throw InvalidModule(index, fmt::format("its detector id, {}, is also that of module {}", detId, slot.module));
    slot = {detId, index};
  }
  lookupSlots_ = Mirrored(std::move(slots));
}

}  // namespace pixreco
