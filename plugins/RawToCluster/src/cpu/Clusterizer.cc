#include "Clusterizer.h"

#include <numeric>

#include "../Morphing.h"
#include "Workspace.h"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "RawToCluster/src/cpu/Clusterizer.cc"
#include <hwy/foreach_target.h>
#include "Link-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace pixreco::detail::HWY_NAMESPACE {
namespace {

constexpr Key rowBits = columnStep - 1, columnBits = moduleStep - columnStep;

/// A pixel as the lanes of PackedSums::extent. The last lane keeps the module's tag too.
inline Quad extentOf(Key key) {
  return (key & Quad{rowBits, rowBits, columnBits, ~rowBits}) ^ Quad { rowBits, 0, columnBits, 0 };
}

/// Replaces a pixel's parent by the number of its cluster in the chunk. Parents come first, so theirs is known.
inline std::uint32_t label(std::uint32_t* parents, std::size_t pixel, std::uint32_t& clusters) {
  const std::uint32_t parent = parents[pixel];
  parents[pixel] = clusters;
  clusters += parent == pixel;
  return parents[pixel] = parents[parent];
}

/// Applies the charge cut to a chunk's clusters, in order, and numbers those that pass within their module.
class Numbering {
 public:
  Numbering(const ClusterSettings& settings, const Chunk& chunk, View<ModuleClusters> modules)
      : clusInModule_(modules.clusInModule().data() + chunk.firstModule) {
    for (std::uint32_t m = chunk.firstModule; m < chunk.endModule; ++m)
      leastCharge_[m - chunk.firstModule] = settings.leastCharge(m);
  }

  /// Returns whether the cluster is kept.
  bool next(std::uint32_t tag, std::int64_t charge, std::int32_t& number) {
    const bool kept = clusterChargeCut(charge, leastCharge_[tag]);
    count_ &= -std::int32_t{tag == tag_};  // masks, since branches here would often be mispredicted
    tag_ = tag;
    number = invalidClusterId + ((count_ - invalidClusterId) & -std::int32_t{kept});
    clusInModule_[tag] = count_ += kept;
    return kept;
  }

 private:
  std::array<std::int64_t, Chunk::maxModules> leastCharge_;
  std::uint32_t* clusInModule_;
  std::uint32_t tag_ = 0;
  std::int32_t count_ = 0;
};

/// Labels the pixels and sums each cluster. Returns their number.
HWY_NOINLINE std::uint32_t sumPacked(ClusterWorkspace& work, std::size_t pixels, const std::uint16_t* charges) {
  const Key* keys = work.keys.data();
  const std::uint32_t* digis = work.digis.data();
  std::uint32_t* labels = work.parents.data();
  std::uint32_t clusters = 0;
#pragma GCC unroll 4
  for (std::size_t i = 0; i < pixels; ++i) label(labels, i, clusters);

  PackedSums* sums = work.packed.reserve(clusters);
  std::uint64_t* totals = work.totals.reserve(clusters);
  std::fill_n(sums, clusters, PackedSums{});
  std::fill_n(totals, clusters, 0);
#pragma GCC unroll 4
  for (std::size_t i = 0; i < pixels; ++i) {
    Quad& extent = sums[labels[i]].extent;
    const Quad own = extentOf(keys[i]);
    extent = own > extent ? own : extent;
  }
#pragma GCC unroll 4
  for (std::size_t i = 0; i < pixels; ++i) {
    const std::uint32_t cluster = labels[i];
    const int charge = charges[digis[i]];
    sums[cluster].edgeCharges += (extentOf(keys[i]) == sums[cluster].extent) & charge;
    totals[cluster] += std::uint64_t{1} << 32 | charge;
  }
  return clusters;
}

/// Moves the clusters that pass the cut to the front. Returns their number.
HWY_NOINLINE std::uint32_t cutPacked(ClusterWorkspace& work, std::uint32_t clusters, Numbering numbering) {
  PackedSums* sums = work.packed.data();
  std::uint64_t* totals = work.totals.data();
  std::int32_t* numbers = work.numbers.reserve(clusters);
  std::size_t kept = 0;
  for (std::size_t i = 0; i < clusters; ++i) {
    const std::uint32_t tag = sums[i].extent[3] >> 24;
    const std::uint64_t total = totals[i];
    sums[kept] = sums[i];
    totals[kept] = total;
    kept += numbering.next(tag, static_cast<std::uint32_t>(total), numbers[i]);
  }
  return kept;
}

HWY_NOINLINE void storePacked(const ClusterWorkspace& work, std::uint32_t firstModule, View<Clusters> clusters) {
  constexpr std::uint32_t step = HostStorage::spareRows;
  const auto* lanes = reinterpret_cast<const std::int32_t*>(work.packed.data());
  const auto* totals = reinterpret_cast<const std::int32_t*>(work.totals.data());
  std::fill_n(work.packed.data() + clusters.rows(), step, PackedSums{});
  const std::size_t padded = (clusters.rows() + step - 1) / step * std::size_t{step};
  PIXRECO_INDEPENDENT_ITERATIONS
  for (std::size_t i = 0; i < padded; ++i) {
    const std::int32_t* lane = lanes + 8 * i;
    const ClusterSums<std::int32_t> sums{{lane[0] ^ rowBits, lane[1], lane[4], lane[5]},
                                         {columnOf(lane[2] ^ columnBits), columnOf(lane[3]), lane[6], lane[7]},
                                         totals[2 * i],
                                         static_cast<std::uint32_t>(totals[2 * i + 1])};
    clusters.set(i, sums.row(firstModule + (lane[3] >> 24)));
  }
}

/// The plain way, for a chunk whose sums may need 64 bits.
void sumCutAndStoreLarge(ClusterWorkspace& work, const Chunk& chunk, const std::uint16_t* charges, Numbering numbering,
                         TableBuilder<Clusters> clusters) {
  ClusterSums<std::int64_t>* sums = work.large.reserve(chunk.pixels);
  std::int32_t* numbers = work.numbers.reserve(chunk.pixels);
  std::uint32_t count = 0;
  for (std::uint32_t i = 0; i < chunk.pixels; ++i) {
    sums[count] = {};
    const std::uint32_t cluster = label(work.parents.data(), i, count);
    sums[cluster].add(work.keys.data()[i], charges[work.digis.data()[i]]);
    numbers[cluster] = work.keys.data()[i] / moduleStep;  // its module's tag, until it has a number
  }
  for (std::uint32_t i = 0; i < count; ++i) {
    const std::uint32_t tag = numbers[i];
    if (numbering.next(tag, sums[i].charge, numbers[i])) clusters.append(sums[i].row(chunk.firstModule + tag));
  }
}

HWY_NOINLINE void markDigis(const ClusterWorkspace& work, std::size_t pixels, View<Digis> digis) {
  const std::uint32_t *rows = work.digis.data(), *labels = work.parents.data();
  const std::int32_t* numbers = work.numbers.data();
  std::int32_t* clus = digis.clus().data();
#pragma GCC unroll 4
  for (std::size_t i = 0; i < pixels; ++i) clus[rows[i]] = numbers[labels[i]];
}

Chunk chunkFrom(std::uint32_t firstModule, std::uint32_t modules, const std::uint32_t* pixelsInModule) {
  Chunk chunk{firstModule, firstModule, 0};
  const std::uint32_t limit = std::min(modules, firstModule + Chunk::maxModules);
  while (chunk.endModule < limit && chunk.pixels < Chunk::usualPixels)
    chunk.pixels += pixelsInModule[chunk.endModule++];
  return chunk;
}

}  // namespace

Counts::Row clusterize(ClusterWorkspace& work, const ClusterSettings& settings, View<Digis> digis,
                       TableBuilder<Clusters> clusters, View<ModuleClusters> modules) {
  const std::uint32_t modulesWithPixels = countModules(work, digis, settings.modules);
  std::ranges::fill(modules.clusInModule(), 0);
  for (Chunk chunk{}; chunk.endModule < settings.modules;) {
    chunk = chunkFrom(chunk.endModule, settings.modules, work.pixelsInModule.data());
    if (chunk.pixels == 0) continue;
    sortPixels(work, chunk, settings.shapes, digis);
    findClus(work, chunk, settings, digis);
    const Numbering numbering(settings, chunk, modules);
    if (chunk.pixels <= maxPixelsForSmallSums) {
      const std::uint32_t kept = cutPacked(work, sumPacked(work, chunk.pixels, digis.adc().data()), numbering);
      const std::uint32_t first = clusters.rows();
      storePacked(work, chunk.firstModule, clusters.resize(first + kept).slice(first, kept));
    } else {
      sumCutAndStoreLarge(work, chunk, digis.adc().data(), numbering, clusters);
    }
    markDigis(work, chunk.pixels, digis);
  }

  const std::size_t rows = digis.rows();
#pragma omp simd
  for (std::size_t i = 0; i < rows; ++i)
    digis.moduleInd(i) = digis.clus(i) == invalidClusterId ? invalidModuleId : digis.moduleInd(i);
  std::exclusive_scan(modules.clusInModule().begin(), modules.clusInModule().end(), modules.clusModuleStart().begin(),
                      0U);
  return {modulesWithPixels, digis.rows(), clusters.rows()};
}

}  // namespace pixreco::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pixreco::detail {

HWY_EXPORT(clusterize);

HostClusterizer::HostClusterizer() : workspace_(std::make_shared<ClusterWorkspace>()) {}

Counts::Row HostClusterizer::run(const ClusterSettings& settings, View<Digis> digis, TableBuilder<Clusters> clusters,
                                 TableBuilder<ModuleClusters> modules) {
  return HWY_DYNAMIC_DISPATCH(clusterize)(*workspace_, settings, digis, clusters, modules.resize(settings.modules));
}

}  // namespace pixreco::detail
#endif
