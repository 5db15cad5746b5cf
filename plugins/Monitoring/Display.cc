#include "Display.h"

#include <algorithm>
#include <map>

#include "DigiModules.h"

namespace pixreco::monitoring {
namespace {

bool isBusier(const Display::Module& a, const Display::Module& b) {
  if (a.digis != b.digis) return a.digis > b.digis;
  return a.index < b.index;
}

}  // namespace

std::vector<Display::Module> busiestModules(const Geometry& geometry, View<const Digis> digis) {
  const DigiModules digiModules(geometry, Memory::Host);
  std::map<std::uint32_t, Display::Module> byIndex;
  for (std::uint32_t row = 0; row < digis.rows(); ++row) {
    const std::uint32_t index = digiModules.of(digis, row);
    if (index == DigiModules::none) continue;
    Display::Module& module = byIndex[index];
    module.index = index;
    ++module.digis;
    if (module.pixels.size() < Display::mostPixels)
      module.pixels.push_back({digis.xx(row), digis.yy(row), digis.clus(row), digis.adc(row)});
  }

  std::vector<Display::Module> modules;
  for (auto& [index, module] : byIndex) modules.push_back(std::move(module));
  std::ranges::sort(modules, isBusier);
  if (modules.size() > Display::mostModules) modules.resize(Display::mostModules);
  return modules;
}

}  // namespace pixreco::monitoring
