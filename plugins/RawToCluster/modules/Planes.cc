#include "Planes.h"

#include <set>
#include <vector>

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
  std::vector<std::optional<detail::ModuleGain>> gainOf(modules);
  std::vector<detail::ModuleThresholds> thresholdsOf(modules, thresholds);
  std::set<int> listed;
  for (const Plane& plane : planes) {
    const int module = readWithin(plane.module, 0, static_cast<int>(modules) - 1);
    const bool isNew = listed.insert(module).second;
    if (!isNew) plane.module.fail(fmt::format("module {} is listed twice", module));

    if (plane.gain || plane.offset) gainOf[module] = {plane.gain.value_or(gain), plane.offset.value_or(0)};
    thresholdsOf[module] = {.pixel = plane.pixelThreshold.value_or(thresholds.pixel),
                            .seed = plane.seedThreshold.value_or(thresholds.seed),
                            .cluster = plane.clusterThreshold};
  }
  gains_ = Mirrored(std::move(gainOf));
  thresholds_ = Mirrored(std::move(thresholdsOf));
}

}  // namespace pixreco
