#include "Outliers.h"

#include <algorithm>
#include <cmath>
#include <compare>
#include <map>

namespace pixreco::monitoring {
namespace {

using Modules = std::vector<std::uint32_t>;

constexpr double ringWidth = 3;  // cm
constexpr std::size_t fewestPeers = 4;
/// If this many hits are expected, chance gives none less than once in a million.
constexpr std::uint64_t hitsToCallDead = 14;
constexpr std::uint64_t hotFactor = 4;
constexpr std::uint64_t hotMargin = 200;
/// How many times busier than a module the rest of its layer, and the rest of the detector, may rightly be.
constexpr std::uint64_t spreadInLayer = 8;
constexpr std::uint64_t spreadInDetector = 32;

/// The modules of a ring see about the same number of particles.
struct Ring {
  auto operator<=>(const Ring&) const = default;

  std::uint32_t layer = 0;
  long stepInR = 0;
  long stepInZ = 0;
};

Ring ringOf(const ModuleGeometry& module) {
  const auto [x, y, z] = module.position;
  if (module.barrel != 0) return {.layer = module.layer, .stepInZ = std::lround(std::abs(z) / ringWidth)};
  return {.layer = module.layer, .stepInR = std::lround(std::hypot(x, y) / ringWidth)};
}

std::uint64_t quantile(const Modules& modules, const HistogramData& perModule, double share) {
  std::vector<std::uint64_t> counts;
  for (const std::uint32_t module : modules) counts.push_back(perModule.count(module));
  std::ranges::sort(counts);
  constexpr double tieBreak = 0.01;  // A place half way between two counts takes the lower.
  return counts[std::lround(share * static_cast<double>(counts.size() - 1) - tieBreak)];
}

/// What is usual in a group of modules.
struct Usual {
  Usual(const Modules& group, const Sums& sums)
      : modules(group.size()),
        medianDigis(quantile(group, sums.digis, 0.5)),
        upperQuartileDigis(quantile(group, sums.digis, 0.75)),
        upperQuartileHits(quantile(group, sums.hits, 0.75)) {}

  std::size_t modules;
  std::uint64_t medianDigis;
  std::uint64_t upperQuartileDigis;
  std::uint64_t upperQuartileHits;
};

/// The smallest group that has enough modules to judge by.
Usual peersAmong(const Usual& ring, const Usual& layer, const Usual& detector) {
  if (ring.modules >= fewestPeers) return ring;
  if (layer.modules >= fewestPeers) return layer;
  return detector;
}

void judgeRing(const Modules& modules, const Usual& layer, const Usual& detector, const Sums& sums, Outliers& found) {
  const Usual ring(modules, sums);
  const Usual peers = peersAmong(ring, layer, detector);
  const std::uint64_t mostDigis = hotFactor * std::max(peers.medianDigis, peers.upperQuartileDigis / 2) + hotMargin;
  // The peers may be dead too, so the layer and the whole detector have a say.
  const std::uint64_t expectedHits = std::max({peers.upperQuartileHits, layer.upperQuartileHits / spreadInLayer,
                                               detector.upperQuartileHits / spreadInDetector});
  for (const std::uint32_t module : modules) {
    const std::uint64_t digis = sums.digis.count(module);
    if (digis > mostDigis) found.hot.push_back({module, digis, peers.medianDigis});
    if (digis == 0 && expectedHits >= hitsToCallDead) found.dead.push_back({module, digis, peers.medianDigis});
  }
}

}  // namespace

Outliers findOutliers(const Geometry& geometry, const Sums& sums) {
  std::map<Ring, Modules> rings;
  std::map<std::uint32_t, Modules> layers;
  Modules all;
  for (std::uint32_t index = 0; index < geometry.modules().size(); ++index) {
    const ModuleGeometry& module = geometry.modules()[index];
    rings[ringOf(module)].push_back(index);
    layers[module.layer].push_back(index);
    all.push_back(index);
  }

  // A layer may have thousands of rings, so what is usual in it is worked out only once.
  const Usual inDetector(all, sums);
  std::map<std::uint32_t, Usual> inLayer;
  for (const auto& [layer, modules] : layers) inLayer.try_emplace(layer, modules, sums);

  Outliers found;
  for (const auto& [ring, modules] : rings) judgeRing(modules, inLayer.at(ring.layer), inDetector, sums, found);
  std::ranges::sort(found.dead, {}, &Outlier::module);
  std::ranges::sort(found.hot, {}, &Outlier::module);
  return found;
}

}  // namespace pixreco::monitoring
