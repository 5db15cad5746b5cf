#include "Outliers.h"

#include <algorithm>
#include <cmath>

namespace pixreco::monitoring {
namespace {

using Modules = std::vector<std::uint32_t>;

constexpr double ringWidth = 3;  // cm
constexpr std::size_t fewestPeers = 4;
constexpr std::uint64_t hitsToCallDead = 14;  // which chance turns into none less than once in a million
constexpr std::uint64_t hotFactor = 4, hotMargin = 200;

std::uint64_t quantile(const Modules& modules, const Counter& counter, double share) {
  std::vector<std::uint64_t> counts;
  for (const std::uint32_t module : modules) counts.push_back(counter[module]);
  std::ranges::sort(counts);
  return counts[std::lround(share * static_cast<double>(counts.size() - 1) - 0.01)];
}

}  // namespace

std::vector<Outlier> findOutliers(const Layout& layout, const Histograms& sums) {
  const std::span<const ModuleGeometry> modules = layout.geometry.modules().host();
  std::map<std::uint32_t, Modules> layers;
  std::map<std::tuple<std::uint32_t, long, long>, Modules> rings;
  Modules all;
  for (std::uint32_t index = 0; index < modules.size(); ++index) {
    const auto [x, y, z] = modules[index].position;
    const long r = modules[index].barrel != 0 ? 0 : std::lround(std::hypot(x, y) / ringWidth);
    rings[{modules[index].layer, r, modules[index].barrel != 0 ? std::lround(std::abs(z) / ringWidth) : 0}].push_back(
        index);
    layers[modules[index].layer].push_back(index);
    all.push_back(index);
  }

  std::vector<Outlier> outliers;
  const std::uint64_t hitsAnywhere = quantile(all, sums.hits, 0.75);
  for (const auto& [key, ring] : rings) {
    const Modules& layer = layers[std::get<0>(key)];
    const Modules& peers = ring.size() >= fewestPeers ? ring : layer.size() >= fewestPeers ? layer : all;
    const std::uint64_t usual = quantile(peers, sums.digis, 0.5);
    const std::uint64_t hotFrom = hotFactor * std::max(usual, quantile(peers, sums.digis, 0.75) / 2) + hotMargin;
    // The peers may be dead too, so the layer and the whole detector have a say, with room for being busier.
    const std::uint64_t expectedHits =
        std::max({quantile(peers, sums.hits, 0.75), quantile(layer, sums.hits, 0.75) / 8, hitsAnywhere / 32});
    for (const std::uint32_t module : ring) {
      const std::uint64_t digis = sums.digis[module];
      const bool hot = digis > hotFrom;
      if (hot || (digis == 0 && expectedHits >= hitsToCallDead)) outliers.push_back({module, hot, digis, usual});
    }
  }
  std::ranges::sort(outliers, {}, &Outlier::module);
  return outliers;
}

}  // namespace pixreco::monitoring
