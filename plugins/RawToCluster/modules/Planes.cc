#include "Planes.h"

#include <set>

#include "../src/Calibration.h"
#include "ReadWithin.h"

namespace pixreco {
namespace {

template <class T>
std::optional<T> readIfGiven(const Setting& plane, const char* key, T lowest, T highest) {
  const Setting* setting = plane.find(key);
  if (setting == nullptr) return std::nullopt;
  return readWithin(*setting, lowest, highest);
}

}  // namespace

Plane Plane::read(const Setting& setting) {
  setting.allowOnly({"module", "gain", "offset", "pixelThreshold", "seedThreshold", "clusterThreshold"});
  return {.module = setting.at("module"),
          .gain = readIfGiven(setting, "gain", 0.F, 1e6F),
          .offset = readIfGiven(setting, "offset", -1e6F, 1e6F),
          .pixelThreshold = readIfGiven(setting, "pixelThreshold", 0, UINT16_MAX),
          .seedThreshold = readIfGiven(setting, "seedThreshold", 0, UINT16_MAX),
          .clusterThreshold = readIfGiven(setting, "clusterThreshold", 0, 2'000'000'000)};
}

Planes::Planes(std::span<const Plane> planes, std::size_t modules, float gain,
               const detail::ModuleThresholds& thresholds) {
  if (planes.empty()) return;
  lines_.resize(modules);
  thresholds_.assign(modules, thresholds);
  std::set<int> listed;
  for (const Plane& plane : planes) {
    const int module = readWithin(plane.module, 0, static_cast<int>(modules) - 1);
    const bool isNew = listed.insert(module).second;
    if (!isNew) plane.module.fail(fmt::format("module {} is listed twice", module));

    if (plane.gain || plane.offset) lines_[module] = Line{plane.gain.value_or(gain), plane.offset.value_or(0)};
    thresholds_[module] = {.pixel = plane.pixelThreshold.value_or(thresholds.pixel),
                           .seed = plane.seedThreshold.value_or(thresholds.seed),
                           .cluster = plane.clusterThreshold};
  }
}

void Planes::calibrate(View<const Pixels> pixels, View<Digis> digis) const {
  if (lines_.empty()) return;
  for (std::uint32_t i = 0; i < digis.rows(); ++i) {
    const std::uint16_t module = digis.moduleInd(i);
    if (module == gpuClustering::invalidModuleId || !lines_[module]) continue;
    const float charge = static_cast<float>(pixels.adc(i)) * lines_[module]->gain + lines_[module]->offset;
    digis.adc(i) = gpuCalibPixel::truncateWithin<float>(charge, 0, UINT16_MAX);
  }
}

}  // namespace pixreco
