#include <algorithm>
#include <cmath>
#include <optional>

#include "Linking.h"

namespace pixreco::truth {
namespace {

/// The nearest so far of a hit's crossings, or of a crossing's hits.
struct Nearest {
  void offer(std::uint32_t candidate, float itsDistance) {
    if (itsDistance >= distance) return;
    row = static_cast<std::int32_t>(candidate);
    distance = itsDistance;
  }

  std::int32_t row = noLink;
  float distance = INFINITY;
};

/// How far a cluster reaches from its hit, with a pitch to spare for diffusion.
float reachOf(std::int16_t sizeInEighths, const ModuleGeometry::Axis& axis) {
  const float pitches = static_cast<float>(std::abs(sizeInEighths)) / 8;
  return (0.5F * pitches + 1) * axis.pitch;
}

/// The hits of each module, sorted by xLocal, so that only a few have to be tried for a crossing.
class HitsByModule {
 public:
  HitsByModule(View<const Hits> hits, const Geometry& geometry)
      : geometry_(geometry), modules_(geometry.modules().size()) {
    for (std::uint32_t row = 0; row < hits.rows(); ++row) {
      if (std::isnan(hits.xLocal(row))) continue;
      const ModuleGeometry& shape = geometry.modules()[hits.detectorIndex(row)];
      InModule& module = modules_[hits.detectorIndex(row)];
      module.hits.push_back({row, hits.xLocal(row), hits.yLocal(row), reachOf(hits.clusterSizeX(row), shape.x),
                             reachOf(hits.clusterSizeY(row), shape.y)});
      module.largestReachX = std::max(module.largestReachX, module.hits.back().reachX);
    }
    for (InModule& module : modules_) {
      std::ranges::sort(module.hits, {}, [](const Hit& hit) { return std::pair(hit.x, hit.row); });
    }
  }

  /// Calls use(hit, distance) for each hit whose cluster the crossing's path touches. The distance is in units of the
  /// furthest at which they could touch, since a long cluster is known less well along its length.
  template <class Use>
  void forEachTouching(const Crossings::Row& crossing, Use use) const {
    const float halfThickness = 0.5F * geometry_.modules()[crossing.detectorIndex].thickness;
    const float halfPathX = halfThickness * std::abs(crossing.cotAlpha);
    const float halfPathY = halfThickness * std::abs(crossing.cotBeta);
    const InModule& module = modules_[crossing.detectorIndex];
    const float window = module.largestReachX + halfPathX;
    auto hit = std::ranges::lower_bound(module.hits, crossing.xLocal - window, {}, &Hit::x);
    for (; hit != module.hits.end() && hit->x <= crossing.xLocal + window; ++hit) {
      const float inX = (hit->x - crossing.xLocal) / (hit->reachX + halfPathX);
      const float inY = (hit->y - crossing.yLocal) / (hit->reachY + halfPathY);
      if (std::abs(inX) <= 1 && std::abs(inY) <= 1) use(hit->row, std::sqrt(inX * inX + inY * inY));
    }
  }

 private:
  struct Hit {
    std::uint32_t row;
    float x, y;
    float reachX, reachY;
  };
  struct InModule {
    std::vector<Hit> hits;
    float largestReachX = 0;
  };

  const Geometry& geometry_;
  std::vector<InModule> modules_;
};

/// Counts the different layers among those that it is given, which must not fall.
struct LayerCount {
  void add(std::uint32_t layer) {
    if (layer != last) ++count;
    last = layer;
  }

  std::uint16_t count = 0;
  std::optional<std::uint32_t> last;
};

void describeParticles(const Truth& truth, const std::vector<Nearest>& hitOfCrossing, const Geometry& geometry,
                       View<ParticleLinks> links) {
  std::vector<LayerCount> crossed(truth.particles.rows());
  std::vector<LayerCount> withHit(truth.particles.rows());
  for (std::uint32_t row = 0; row < truth.crossings.rows(); ++row) {
    const std::uint32_t layer = geometry.shapes()[truth.crossings.detectorIndex(row)].layer;
    crossed[truth.crossings.particle(row)].add(layer);
    if (hitOfCrossing[row].row != noLink) withHit[truth.crossings.particle(row)].add(layer);
  }
  for (std::uint32_t row = 0; row < truth.particles.rows(); ++row) {
    links.set(row, {.track = noLink,
                    .nLayers = crossed[row].count,
                    .nLayersWithHit = withHit[row].count,
                    .pt = truth.particles.pt(row),
                    .eta = truth.particles.eta(row)});
  }
}

}  // namespace

/// A hit gets its nearest crossing, and a crossing its nearest hit. So a cluster that has broken in two gives two hits
/// of one particle, and clusters that have merged give one hit of two particles.
ParticlesOfHits linkHits(const Truth& truth, View<const Hits> hits, const Geometry& geometry, View<HitLinks> hitLinks,
                         View<ParticleLinks> particleLinks) {
  const View<const Crossings> crossings = truth.crossings;
  const HitsByModule byModule(hits, geometry);
  std::vector<Nearest> crossingOfHit(hits.rows());
  std::vector<Nearest> hitOfCrossing(crossings.rows());
  ParticlesOfHits particlesOfHits(hits.rows());
  for (std::uint32_t crossing = 0; crossing < crossings.rows(); ++crossing) {
    byModule.forEachTouching(crossings[crossing], [&](std::uint32_t hit, float distance) {
      crossingOfHit[hit].offer(crossing, distance);
      hitOfCrossing[crossing].offer(hit, distance);
    });
    const std::int32_t hit = hitOfCrossing[crossing].row;
    if (hit == noLink) continue;
    // A particle may cross a module twice, but it counts only once for a hit.
    const std::uint32_t particle = crossings.particle(crossing);
    if (std::ranges::count(particlesOfHits[hit], particle) == 0) particlesOfHits[hit].push_back(particle);
  }

  for (std::uint32_t hit = 0; hit < hits.rows(); ++hit) {
    HitLinks::Row link{.crossing = crossingOfHit[hit].row, .particle = noLink};
    link.layer = geometry.shapes()[hits.detectorIndex(hit)].layer;
    if (link.crossing != noLink) {
      const Crossings::Row crossing = crossings[link.crossing];
      std::vector<std::uint32_t>& particles = particlesOfHits[hit];
      if (std::ranges::count(particles, crossing.particle) == 0) particles.push_back(crossing.particle);
      link.particle = static_cast<std::int32_t>(crossing.particle);
      link.nParticles = particles.size();
      link.residualX = hits.xLocal(hit) - crossing.xLocal;
      link.residualY = hits.yLocal(hit) - crossing.yLocal;
    }
    hitLinks.set(hit, link);
  }

  describeParticles(truth, hitOfCrossing, geometry, particleLinks);
  return particlesOfHits;
}

}  // namespace pixreco::truth
