#include <algorithm>
#include <numeric>
#include <stdexcept>

#include <pixreco/RecHits/PixelRecHitCPU.h>

#include "Hit.h"
#include "MakeHits.h"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "RecHits/src/HostHits.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace pixreco::detail::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<std::int32_t, 16> ints;
constexpr std::size_t lanes = MaxLanes(ints);

template <class T>
HWY_INLINE void widen(const T* from, std::int32_t* to) {
  Store(PromoteTo(ints, LoadU(hn::Rebind<T, decltype(ints)>(), from)), ints, to);
}

HWY_INLINE void narrow(const std::int32_t* from, std::int16_t* to) {
  const hn::Rebind<std::int16_t, decltype(ints)> shorts;
  StoreU(DemoteTo(shorts, Load(ints, from)), shorts, to);
}

/// A vector of clusters at a time, all with the constants of the first one's module: gathering 30 constants for each
/// lane would cost more than the lanes that this wastes. The next vector begins where that module ends, and so
/// overwrites them. The narrow columns pass through 32-bit arrays, which keeps the compiler to full vectors.
template <Geometry::Sensors Kind>
HWY_NOINLINE void fillHitsOf(const ModuleGeometry* modules, BeamSpot beamSpot, View<const Clusters> clusters,
                             View<Hits> hits) {
  alignas(64) std::int32_t index[lanes], minRow[lanes], maxRow[lanes], minCol[lanes], maxCol[lanes], eighthsX[lanes],
      eighthsY[lanes];
  alignas(64) std::int32_t sizeX[lanes], sizeY[lanes], iphi[lanes];
  for (std::size_t first = 0; first < clusters.rows();) {
    const ModuleGeometry& module = modules[clusters.detectorIndex(first)];
    widen(&clusters.detectorIndex(first), index);
    widen(&clusters.minRow(first), minRow);
    widen(&clusters.maxRow(first), maxRow);
    widen(&clusters.minCol(first), minCol);
    widen(&clusters.maxCol(first), maxCol);
    widen(&clusters.eighthsX(first), eighthsX);
    widen(&clusters.eighthsY(first), eighthsY);
    PIXRECO_INDEPENDENT_ITERATIONS
#pragma GCC unroll 1
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      const std::size_t i = first + lane;
      const gpuPixelRecHits::Hit hit = gpuPixelRecHits::getHits<Kind>(
          {minRow[lane], maxRow[lane], clusters.imbalanceX(i), eighthsX[lane]},
          {minCol[lane], maxCol[lane], clusters.imbalanceY(i), eighthsY[lane]}, module, beamSpot);
      hit.storeLengths(hits, i);
      sizeX[lane] = hit.u.size;
      sizeY[lane] = hit.v.size;
      iphi[lane] = hit.iphi;
    }
    narrow(sizeX, &hits.clusterSizeX(first));
    narrow(sizeY, &hits.clusterSizeY(first));
    narrow(iphi, &hits.iphi(first));
    // Past the table's end lie stale rows, which may count too; the loop then just ends.
    const std::intptr_t other = FindFirstTrue(ints, Ne(Load(ints, index), Set(ints, clusters.detectorIndex(first))));
    first += std::min(static_cast<std::size_t>(other), Lanes(ints));
  }
}

}  // namespace

void fillHits(const Geometry& geometry, const BeamSpot& beamSpot, View<const Clusters> clusters, View<Hits> hits) {
  using enum Geometry::Sensors;
  (geometry.sensors() == Phase1 ? fillHitsOf<Phase1> : fillHitsOf<Uniform>)(geometry.modules().host().data(), beamSpot,
                                                                            clusters, hits);
  std::ranges::copy(clusters.detectorIndex(), hits.detectorIndex().begin());
  std::ranges::copy(clusters.charge(), hits.charge().begin());
}

}  // namespace pixreco::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pixreco {
namespace detail {

HWY_EXPORT(fillHits);

namespace {

/// A counting sort of one layer's hits.
void indexLayer(const std::int16_t* iphi, std::uint32_t begin, std::uint32_t end, std::uint32_t* binStart,
                std::uint32_t* order) {
  std::array<std::uint32_t, AzimuthIndex::binsPerLayer> next{};
#pragma GCC unroll 4
  for (std::uint32_t hit = begin; hit < end; ++hit) ++next[AzimuthIndex::binOf(iphi[hit])];
  std::exclusive_scan(next.begin(), next.end(), binStart, begin);
  std::copy_n(binStart, next.size(), next.begin());
#pragma GCC unroll 4
  for (std::uint32_t hit = begin; hit < end; ++hit) order[next[AzimuthIndex::binOf(iphi[hit])]++] = hit;
}

}  // namespace

void makeHits(const Geometry& geometry, const BeamSpot& beamSpot, View<const Clusters> clusters,
              const HitTables<TableBuilder>& tables) {
  const std::span<const std::uint16_t> modules = clusters.detectorIndex();
  unsigned falls = 0;  // counted rather than searched for, which vectorises
  for (std::size_t i = 1; i < modules.size(); ++i) falls += modules[i] < modules[i - 1] ? 1 : 0;
  if (falls > 0 || (!modules.empty() && modules.back() >= geometry.modules().size())) {
    throw std::invalid_argument(foreignClusters);
  }
  const View<Hits> hits = tables.hits.resize(clusters.rows());
  HWY_DYNAMIC_DISPATCH(fillHits)(geometry, beamSpot, clusters, hits);

  const View<HitLayers> layers = tables.layers.resize(layerRows(geometry));
  for (std::uint32_t layer = 0; layer < layers.rows(); ++layer) {
    layers.hitsLayerStart(layer) = std::ranges::lower_bound(modules, geometry.layerStart()[layer]) - modules.begin();
  }
  const View<AzimuthBins> bins = tables.bins.resize(binRows(geometry));
  const View<AzimuthOrder> order = tables.order.resize(hits.rows());
  for (std::size_t layer = 0; layer < geometry.layers(); ++layer) {
    indexLayer(hits.iphi().data(), layers.hitsLayerStart(layer), layers.hitsLayerStart(layer + 1),
               &bins.start(layer * AzimuthIndex::binsPerLayer), order.hit().data());
  }
  bins.start().back() = hits.rows();
}

}  // namespace detail

PixelRecHitCPU::Results PixelRecHitCPU::makeHits(const HostTable<Clusters>& clusters, const BeamSpot& beamSpot,
                                                 const Geometry& geometry) const {
  Results out;
  detail::makeHits(geometry, beamSpot, clusters.view(),
                   {out.hits.builder(), out.layers.builder(), out.bins.builder(), out.order.builder()});
  return out;
}

}  // namespace pixreco
#endif
