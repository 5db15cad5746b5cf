// The CPU's hits. It takes an event's clusters, and gives their hits, where each layer begins, and the azimuth index.
#include <algorithm>
#include <array>
#include <numeric>
#include <stdexcept>

#include <pixreco/RecHits/PixelRecHitCPU.h>

#include "CentreOfGravity.h"
#include "MakeHits.h"

// Highway includes this file again for each instruction set, and picks one version when the program starts.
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
using gpuPixelRecHits::Centre;

constexpr hn::CappedTag<std::int32_t, 16> ints;
constexpr std::size_t lanes = MaxLanes(ints);

/// A 32-bit number for each lane. The tables' narrower columns pass through these, since the compiler would otherwise
/// vectorise the loop with vectors that are only partly filled.
struct alignas(64) LaneValues {
  template <class T>
  HWY_INLINE void widenFrom(const T* column) {
    Store(PromoteTo(ints, LoadU(hn::Rebind<T, decltype(ints)>(), column)), ints, at);
  }

  HWY_INLINE void narrowTo(std::int16_t* column) const {
    const hn::Rebind<std::int16_t, decltype(ints)> shorts;
    StoreU(DemoteTo(shorts, Load(ints, at)), shorts, column);
  }

  std::int32_t at[lanes];
};

/// Makes the hits of one vector of clusters, from `first` on, as if they were all in `module`. Returns the mask of the
/// lanes whose cluster is malformed. Without centres of gravity, it uses the generic method.
template <Geometry::Sensors Kind, bool HasCentres>
HWY_INLINE auto fillVector(const ModuleGeometry& module, BeamSpot beamSpot, View<const Clusters> clusters,
                           const Centre* centres, View<Hits> hits, std::size_t first) {
  LaneValues minRow, maxRow, minCol, maxCol, eighthsX, eighthsY;
  minRow.widenFrom(&clusters.minRow(first));
  maxRow.widenFrom(&clusters.maxRow(first));
  minCol.widenFrom(&clusters.minCol(first));
  maxCol.widenFrom(&clusters.maxCol(first));
  eighthsX.widenFrom(&clusters.eighthsX(first));
  eighthsY.widenFrom(&clusters.eighthsY(first));

  LaneValues sizeX, sizeY, iphi, isValid;
  PIXRECO_INDEPENDENT_ITERATIONS
#pragma GCC unroll 1
  for (std::size_t lane = 0; lane < lanes; ++lane) {
    using namespace gpuPixelRecHits;
    const std::size_t i = first + lane;
    const Span rows{minRow.at[lane], maxRow.at[lane], clusters.imbalanceX(i), eighthsX.at[lane]};
    const Span columns{minCol.at[lane], maxCol.at[lane], clusters.imbalanceY(i), eighthsY.at[lane]};
    const Hit hit = HasCentres ? hitAtCentre<Kind>(centres[i], rows, columns, module, beamSpot)
                               : getHits<Kind>(rows, columns, module, beamSpot);
    hit.storeFloats(hits, i);
    sizeX.at[lane] = hit.alongRows.size;
    sizeY.at[lane] = hit.alongColumns.size;
    iphi.at[lane] = hit.iphi;
    isValid.at[lane] = isValidCluster(rows, columns, module);
  }

  sizeX.narrowTo(&hits.clusterSizeX(first));
  sizeY.narrowTo(&hits.clusterSizeY(first));
  iphi.narrowTo(&hits.iphi(first));
  return Eq(Load(ints, isValid.at), Zero(ints));
}

/// The number of clusters from `first` on that are in the same module, up to one vector.
HWY_INLINE std::size_t clustersOfSameModule(View<const Clusters> clusters, std::size_t first) {
  LaneValues modules;
  modules.widenFrom(&clusters.detectorIndex(first));
  const std::intptr_t other = FindFirstTrue(ints, Ne(Load(ints, modules.at), Set(ints, clusters.detectorIndex(first))));
  const std::size_t count = other < 0 ? lanes : other;
  return std::min<std::size_t>(count, clusters.rows() - first);
}

/// A vector has a cluster in each lane, and all lanes use the constants of the first one's module. Gathering 30
/// constants for each lane would cost more than the lanes that this wastes. The next vector begins where the module
/// ends, and so overwrites the wasted lanes. The last vector runs on into the tables' spare rows.
///
///     modules:    4 4 4 4 4 7 7 9 9 9
///     vectors:   [4 4 4 4]
///                        [4 x x x]
///                          [7 7 x x]
template <Geometry::Sensors Kind, bool HasCentres>
HWY_NOINLINE void fillHitsOf(const ModuleGeometry* modules, BeamSpot beamSpot, View<const Clusters> clusters,
                             const Centre* centres, View<Hits> hits) {
  const View<const Clusters> paddedClusters(clusters.extent_.slice(0, clusters.rows() + lanes));
  const View<Hits> paddedHits(hits.extent_.slice(0, hits.rows() + lanes));
  auto anyMalformed = FirstN(ints, 0);
  std::size_t first = 0;
  while (first < clusters.rows()) {
    const ModuleGeometry& module = modules[clusters.detectorIndex(first)];
    const std::size_t count = clustersOfSameModule(clusters, first);
    const auto isMalformed = fillVector<Kind, HasCentres>(module, beamSpot, paddedClusters, centres, paddedHits, first);
    anyMalformed = Or(anyMalformed, And(isMalformed, FirstN(ints, count)));
    first += count;
  }
  if (!AllFalse(ints, anyMalformed)) throw std::invalid_argument(malformedCluster);
}

template <bool HasCentres>
void fillAllColumns(const Geometry& geometry, const BeamSpot& beamSpot, View<const Clusters> clusters,
                    const Centre* centres, View<Hits> hits) {
  const ModuleGeometry* modules = geometry.modules().host().data();
  if (geometry.sensors() == Geometry::Sensors::Phase1) {
    fillHitsOf<Geometry::Sensors::Phase1, HasCentres>(modules, beamSpot, clusters, centres, hits);
  } else {
    fillHitsOf<Geometry::Sensors::Uniform, HasCentres>(modules, beamSpot, clusters, centres, hits);
  }
  std::ranges::copy(clusters.detectorIndex(), hits.detectorIndex().begin());
  std::ranges::copy(clusters.charge(), hits.charge().begin());
}

}  // namespace

void fillHits(const Geometry& geometry, const BeamSpot& beamSpot, View<const Clusters> clusters, const Centre* centres,
              View<Hits> hits) {
  if (centres != nullptr) {
    fillAllColumns<true>(geometry, beamSpot, clusters, centres, hits);
  } else {
    fillAllColumns<false>(geometry, beamSpot, clusters, centres, hits);
  }
}

}  // namespace pixreco::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pixreco {
namespace detail {

HWY_EXPORT(fillHits);

namespace {

/// Sorts the hits from `begin` to `end`, which are one layer's, into their azimuth bins by counting.
void indexLayer(const std::int16_t* iphi, std::uint32_t begin, std::uint32_t end, std::uint32_t* binStart,
                std::uint32_t* order) {
  std::array<std::uint32_t, AzimuthIndex::binsPerLayer> next{};
#pragma GCC unroll 4
  for (std::uint32_t hit = begin; hit < end; ++hit) ++next[AzimuthIndex::binOf(iphi[hit])];
  std::exclusive_scan(next.begin(), next.end(), binStart, begin);
  std::copy_n(binStart, next.size(), next.begin());
#pragma GCC unroll 4
  for (std::uint32_t hit = begin; hit < end; ++hit) {
    const std::uint32_t bin = AzimuthIndex::binOf(iphi[hit]);
    const std::uint32_t place = next[bin];
    next[bin] = place + 1;
    order[place] = hit;
  }
}

}  // namespace

void checkModules(std::span<const std::uint16_t> modules, const Geometry& geometry) {
  // Counting the faults vectorises, which searching for the first does not.
  unsigned descents = 0;
  for (std::size_t i = 1; i < modules.size(); ++i) descents += modules[i] < modules[i - 1] ? 1 : 0;
  const bool endsPastGeometry = !modules.empty() && modules.back() >= geometry.modules().size();
  if (descents > 0 || endsPastGeometry) throw std::invalid_argument(foreignClusters);
}

void fillGenericHits(const Geometry& geometry, const BeamSpot& beamSpot, View<const Clusters> clusters,
                     View<Hits> hits) {
  checkModules(clusters.detectorIndex(), geometry);
  HWY_DYNAMIC_DISPATCH(fillHits)(geometry, beamSpot, clusters, nullptr, hits);
}

void fillHitsAtCentres(const Geometry& geometry, const BeamSpot& beamSpot, View<const Clusters> clusters,
                       const gpuPixelRecHits::Centre* centres, View<Hits> hits) {
  HWY_DYNAMIC_DISPATCH(fillHits)(geometry, beamSpot, clusters, centres, hits);
}

void fillIndex(const Geometry& geometry, View<const Hits> hits, TableBuilder<HitLayers> layerTable,
               TableBuilder<AzimuthBins> binTable, TableBuilder<AzimuthOrder> orderTable) {
  const std::span<const std::uint16_t> modules = hits.detectorIndex();
  const View<HitLayers> layers = layerTable.resize(layerRows(geometry));
  for (std::uint32_t layer = 0; layer < layers.rows(); ++layer) {
    layers.hitsLayerStart(layer) = std::ranges::lower_bound(modules, geometry.layerStart()[layer]) - modules.begin();
  }
  const View<AzimuthBins> bins = binTable.resize(binRows(geometry));
  const View<AzimuthOrder> order = orderTable.resize(hits.rows());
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
  detail::fillGenericHits(geometry, beamSpot, clusters.view(), out.hits.builder().resize(clusters.rows()));
  detail::fillIndex(geometry, out.hits.view(), out.layers.builder(), out.bins.builder(), out.order.builder());
  return out;
}

}  // namespace pixreco
#endif
