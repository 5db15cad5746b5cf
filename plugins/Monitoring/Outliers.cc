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
        medianHits(quantile(group, sums.hits, 0.5)),
        upperQuartileHits(quantile(group, sums.hits, 0.75)) {}

  std::size_t modules;
  std::uint64_t medianDigis;
  std::uint64_t upperQuartileDigis;
  std::uint64_t medianHits;
  std::uint64_t upperQuartileHits;
};

/// The smallest group that has enough modules to judge by.
Usual peersAmong(const Usual& ring, const Usual& layer, const Usual& detector) {
  if (ring.modules >= fewestPeers) return ring;
  if (layer.modules >= fewestPeers) return layer;
  return detector;
}

/// The upper quartile stands in for the median if many of the peers are dead.
std::uint64_t mostUnlessHot(std::uint64_t median, std::uint64_t upperQuartile) {
  return hotFactor * std::max(median, upperQuartile / 2) + hotMargin;
}

/// The most pixels that one cluster in this module can have had. Above the size histogram's range, only the sensor
/// sets a limit.
std::uint64_t largestCluster(const ModuleGeometry& module, const Sums& sums) {
  const HistogramData& sizes = module.barrel != 0 ? sums.barrelSize : sums.diskSize;
  if (sizes.entriesOutside() == 0) return static_cast<std::uint64_t>(sizes.axes[0].high());
  return std::uint64_t{module.x.pixels} * module.y.pixels;
}

struct Evidence {
  const Geometry& geometry;
  const Sums& sums;
  const JobMasks& masks;
};

/// Noise shows as hits, or as digis if it is too faint for the charge cut. But one large cluster has many digis too.
bool isHot(std::uint32_t module, const Usual& peers, const Evidence& evidence) {
  const Sums& sums = evidence.sums;
  if (sums.hits.count(module) > mostUnlessHot(peers.medianHits, peers.upperQuartileHits)) return true;
  const std::uint64_t oneCluster =
      sums.hits.count(module) > 0 ? largestCluster(evidence.geometry.modules()[module], sums) : 0;
  return sums.digis.count(module) > mostUnlessHot(peers.medianDigis, peers.upperQuartileDigis) + oneCluster;
}

void judgeRing(const Modules& modules, const Usual& layer, const Usual& detector, const Evidence& evidence,
               Outliers& found) {
  const Usual ring(modules, evidence.sums);
  const Usual peers = peersAmong(ring, layer, detector);
  // The peers may be dead too, so the layer and the whole detector have a say.
  const auto usualHits = static_cast<double>(std::max({peers.upperQuartileHits, layer.upperQuartileHits / spreadInLayer,
                                                       detector.upperQuartileHits / spreadInDetector}));
  for (const std::uint32_t module : modules) {
    const auto expectedHits = static_cast<std::uint64_t>(usualHits * evidence.masks.unmaskedShareOf(module));
    const Outlier outlier{module, evidence.sums.digis.count(module), peers.medianDigis,
                          evidence.sums.hits.count(module), expectedHits};
    if (isHot(module, peers, evidence)) found.hot.push_back(outlier);
    if (expectedHits < hitsToCallDead) {
      ++found.tooQuietToTell;
    } else if (outlier.digis == 0) {
      found.dead.push_back(outlier);
    }
  }
}

}  // namespace

Outliers findOutliers(const Geometry& geometry, const Sums& sums, const JobMasks& masks) {
  Outliers found;
  std::map<Ring, Modules> rings;
  std::map<std::uint32_t, Modules> layers;
  Modules all;
  for (std::uint32_t index = 0; index < geometry.modules().size(); ++index) {
    if (masks.unmaskedShareOf(index) == 0 && sums.digis.count(index) == 0) {
      found.masked.push_back(index);
      continue;
    }
    const ModuleGeometry& module = geometry.modules()[index];
    rings[ringOf(module)].push_back(index);
    layers[module.layer].push_back(index);
    all.push_back(index);
  }
  if (all.empty() || masks.chips.regional) return found;

  // A layer may have thousands of rings, so what is usual in it is worked out only once.
  const Usual inDetector(all, sums);
  std::map<std::uint32_t, Usual> inLayer;
  for (const auto& [layer, modules] : layers) inLayer.try_emplace(layer, modules, sums);

  const Evidence evidence{geometry, sums, masks};
  for (const auto& [ring, modules] : rings) judgeRing(modules, inLayer.at(ring.layer), inDetector, evidence, found);
  std::ranges::sort(found.dead, {}, &Outlier::module);
  std::ranges::sort(found.hot, {}, &Outlier::module);
  return found;
}

}  // namespace pixreco::monitoring
