// Stage 4 of the CPU's clustering: sums each cluster, applies the charge cut, and stores the clusters that pass.
//
// It takes a chunk's trees. It appends to the table of clusters, counts them in clusInModule, and writes each digi's
// `clus`. On the way, a cluster is known by its label, which counts all clusters of the chunk from 0.
#if defined(PIXRECO_SUM_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef PIXRECO_SUM_INL
#undef PIXRECO_SUM_INL
#else
#define PIXRECO_SUM_INL
#endif

#include <algorithm>
#include <array>

#include "Vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pixreco::detail::HWY_NAMESPACE {

// The lanes of PackedEdges, and the two halves of a ChargeAndSize as they lie in memory.
enum EdgeLane { FirstRow, LastRow, FirstColumn, LastColumn };
enum TotalLane { Charge, Size };

/// The PackedEdges::extent of a single pixel.
inline Quad extentOf(Key key) {
  constexpr Quad fields = {keyRowBits, keyRowBits, keyColumnBits, ~keyRowBits};
  constexpr Quad inverted = {keyRowBits, 0, keyColumnBits, 0};
  return (key & fields) ^ inverted;
}

/// Replaces each pixel's parent by its cluster's label, and returns the number of clusters.
inline std::uint32_t labelPixels(std::uint32_t* parents, std::size_t pixels) {
  std::uint32_t clusters = 0;
#pragma GCC unroll 4
  for (std::size_t i = 0; i < pixels; ++i) {
    // A root takes a new label, and any other pixel that of its parent, which came earlier. Writing the new label
    // first serves both cases without a branch, because a root is its own parent.
    const std::uint32_t parent = parents[i];
    parents[i] = clusters;
    parents[i] = parents[parent];
    clusters += parent == i ? 1 : 0;
  }
  return clusters;
}

/// Applies the charge cut to a chunk's clusters, in order, and numbers those that pass within their module.
class Numbering {
 public:
  struct Verdict {
    bool kept;
    std::int32_t number;  ///< It is invalidClusterId if the cluster is not kept.
  };

  Numbering(const ClusterSettings& settings, const Chunk& chunk, View<ModuleClusters> modules)
      : clusInModule_(modules.clusInModule().data() + chunk.firstModule) {
    for (std::uint32_t module = chunk.firstModule; module < chunk.endModule; ++module) {
      leastCharge_[module - chunk.firstModule] = settings.leastCharge(module);
    }
  }

  Verdict next(std::uint32_t tag, std::int64_t charge) {
    const bool kept = clusterChargeCut(charge, leastCharge_[tag]);
    const std::int32_t keptBefore = zeroUnless(tag == tag_, keptInModule_);
    tag_ = tag;
    keptInModule_ = keptBefore + (kept ? 1 : 0);
    clusInModule_[tag] = keptInModule_;
    return {kept, invalidClusterId + zeroUnless(kept, keptBefore - invalidClusterId)};
  }

 private:
  /// It uses a mask, because the processor would often mispredict a branch here.
  static std::int32_t zeroUnless(bool condition, std::int32_t value) { return value & -std::int32_t{condition}; }

  std::array<std::int64_t, Chunk::maxModules> leastCharge_;
  std::uint32_t* clusInModule_;
  std::uint32_t tag_ = 0;
  std::int32_t keptInModule_ = 0;
};

/// Fills work.edges and work.totals. The first pass over the pixels finds each cluster's edges, and the second adds up
/// the charges. A vector holds the four edges of one cluster.
HWY_NOINLINE inline void sumClusters(ClusterWorkspace& work, std::size_t pixels, std::uint32_t clusters,
                                     const std::uint16_t* charges) {
  const Key* keys = work.keys.data();
  const std::uint32_t* digis = work.digis.data();
  const std::uint32_t* labels = work.parents.data();
  PackedEdges* edges = work.edges.reserve(clusters);
  ChargeAndSize* totals = work.totals.reserve(clusters);
  std::fill_n(edges, clusters, PackedEdges{});
  std::fill_n(totals, clusters, ChargeAndSize{});
#pragma GCC unroll 4
  for (std::size_t i = 0; i < pixels; ++i) {
    Quad& extent = edges[labels[i]].extent;
    const Quad own = extentOf(keys[i]);
    extent = own > extent ? own : extent;
  }
#pragma GCC unroll 4
  for (std::size_t i = 0; i < pixels; ++i) {
    const std::uint32_t cluster = labels[i];
    const int charge = charges[digis[i]];
    const Quad isOnEdge = extentOf(keys[i]) == edges[cluster].extent;  // A lane is all ones where this is true.
    edges[cluster].charges += isOnEdge & charge;
    totals[cluster] += onePixel + charge;
  }
}

/// Fills work.numbers, and moves the clusters that pass the cut to the front of work.edges and work.totals. Returns
/// their number.
HWY_NOINLINE inline std::uint32_t cutClusters(ClusterWorkspace& work, std::uint32_t clusters, Numbering numbering) {
  PackedEdges* edges = work.edges.data();
  ChargeAndSize* totals = work.totals.data();
  std::int32_t* numbers = work.numbers.reserve(clusters);
  std::size_t kept = 0;
  for (std::size_t i = 0; i < clusters; ++i) {
    const std::uint32_t tag = tagOf(edges[i].extent[LastColumn]);
    const ChargeAndSize total = totals[i];
    // Every cluster is copied, which saves a branch. One that is cut is overwritten by the next.
    edges[kept] = edges[i];
    totals[kept] = total;
    const std::uint32_t charge = total % onePixel;
    const Numbering::Verdict verdict = numbering.next(tag, charge);
    numbers[i] = verdict.number;
    kept += verdict.kept ? 1 : 0;
  }
  return kept;
}

/// Turns the kept clusters into rows of the table. The compiler vectorises the loop, with a cluster in each lane. For
/// that, the loop reads the sums as plain numbers, and runs on into the table's spare rows.
HWY_NOINLINE inline void storeClusters(const ClusterWorkspace& work, std::uint32_t firstModule,
                                       View<Clusters> clusters) {
  constexpr std::size_t spareRows = HostStorage::spareRows;
  constexpr std::size_t edgeLanes = 4;
  constexpr std::size_t totalLanes = 2;
  const auto* allEdges = reinterpret_cast<const std::int32_t*>(work.edges.data());
  const auto* allTotals = reinterpret_cast<const std::int32_t*>(work.totals.data());
  std::fill_n(work.edges.data() + clusters.rows(), spareRows, PackedEdges{});
  const std::size_t padded = (clusters.rows() + spareRows - 1) / spareRows * spareRows;
  const View<Clusters> withSpareRows(clusters.extent_.slice(0, padded));
  PIXRECO_INDEPENDENT_ITERATIONS
  for (std::size_t i = 0; i < padded; ++i) {
    const std::int32_t* extent = allEdges + 2 * edgeLanes * i;
    const std::int32_t* charges = extent + edgeLanes;
    const std::int32_t* total = allTotals + totalLanes * i;
    const int firstRow = extent[FirstRow] ^ keyRowBits;
    const int firstColumn = columnOf(extent[FirstColumn] ^ keyColumnBits);
    const ClusterSums<std::int32_t> sums{
        .x = {firstRow, extent[LastRow], charges[FirstRow], charges[LastRow]},
        .y = {firstColumn, columnOf(extent[LastColumn]), charges[FirstColumn], charges[LastColumn]},
        .charge = total[Charge],
        .size = static_cast<std::uint32_t>(total[Size])};
    withSpareRows.set(i, sums.row(firstModule + tagOf(extent[LastColumn])));
  }
}

/// The slow way to sum, cut and store, for a chunk so large that its sums may need 64 bits.
inline void sumCutAndStoreLarge(ClusterWorkspace& work, const Chunk& chunk, std::uint32_t clusters,
                                const std::uint16_t* charges, Numbering numbering, TableBuilder<Clusters> output) {
  ClusterSums<std::int64_t>* sums = work.largeSums.reserve(clusters);
  std::int32_t* numbers = work.numbers.reserve(clusters);
  std::uint32_t* tags = work.partners.reserve(clusters);  // The partners are no longer needed.
  std::fill_n(sums, clusters, ClusterSums<std::int64_t>{});
  for (std::uint32_t i = 0; i < chunk.pixels; ++i) {
    const std::uint32_t cluster = work.parents.data()[i];
    const Key key = work.keys.data()[i];
    sums[cluster].add(key, charges[work.digis.data()[i]]);
    tags[cluster] = tagOf(key);
  }
  for (std::uint32_t i = 0; i < clusters; ++i) {
    const Numbering::Verdict verdict = numbering.next(tags[i], sums[i].charge);
    numbers[i] = verdict.number;
    if (verdict.kept) output.append(sums[i].row(chunk.firstModule + tags[i]));
  }
}

/// Gives each digi of the chunk the number of its cluster.
HWY_NOINLINE inline void markDigis(const ClusterWorkspace& work, std::size_t pixels, View<Digis> digis) {
  const std::uint32_t* rows = work.digis.data();
  const std::uint32_t* labels = work.parents.data();
  const std::int32_t* numbers = work.numbers.data();
  std::int32_t* clus = digis.clus().data();
#pragma GCC unroll 4
  for (std::size_t i = 0; i < pixels; ++i) clus[rows[i]] = numbers[labels[i]];
}

/// Returns the number of clusters before the cut.
inline std::uint32_t sumAndCut(ClusterWorkspace& work, const Chunk& chunk, const Numbering& numbering,
                               View<Digis> digis, TableBuilder<Clusters> output) {
  const std::uint32_t clusters = labelPixels(work.parents.data(), chunk.pixels);
  const std::uint16_t* charges = digis.adc().data();
  if (chunk.pixels <= maxPixelsForSmallSums) {
    sumClusters(work, chunk.pixels, clusters, charges);
    const std::uint32_t kept = cutClusters(work, clusters, numbering);
    const std::uint32_t first = output.rows();
    storeClusters(work, chunk.firstModule, output.resize(first + kept).slice(first, kept));
  } else {
    sumCutAndStoreLarge(work, chunk, clusters, charges, numbering, output);
  }
  markDigis(work, chunk.pixels, digis);
  return clusters;
}

}  // namespace pixreco::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
