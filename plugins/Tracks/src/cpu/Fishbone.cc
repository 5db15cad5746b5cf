// Takes the cells, and marks those that have a shorter twin as dead.
//
// The bones that end in one hit are first laid side by side, with an array for each quantity. Each bone is then
// compared with a vector of them at a time. In a dense event a hit has hundreds.
#include "../Fishbone.h"

#include "HostSearch.h"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "Tracks/src/cpu/Fishbone.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// clang-format on

#include "Lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace pixreco::detail::tracking::HWY_NAMESPACE {
namespace {

struct BoneColumns {
  float *x, *y, *z, *lengthSquared;
  std::uint32_t *inner, *innerModule;

  BoneColumns(HostWorkspace& work, std::size_t bones)
      : x(paddedArray<float>(work, bones)),
        y(paddedArray<float>(work, bones)),
        z(paddedArray<float>(work, bones)),
        lengthSquared(paddedArray<float>(work, bones)),
        inner(paddedArray<std::uint32_t>(work, bones)),
        innerModule(paddedArray<std::uint32_t>(work, bones)) {}

  HWY_INLINE void set(std::size_t place, const Bone& bone) const {
    x[place] = bone.inwards.x;
    y[place] = bone.inwards.y;
    z[place] = bone.inwards.z;
    lengthSquared[place] = bone.lengthSquared;
    inner[place] = bone.inner;
    innerModule[place] = bone.innerModule;
  }

  HWY_INLINE Bone operator[](std::size_t place) const {
    return {.inwards = {x[place], y[place], z[place]},
            .lengthSquared = lengthSquared[place],
            .inner = inner[place],
            .innerModule = innerModule[place]};
  }
};

}  // namespace

void markTwins(HostWorkspace& work, View<const Hits> hits, std::span<Cell> cells,
               std::span<const std::uint32_t> cellsAtHit, float minCos2) {
  // The first cell of each hit makes room for the whole group, and comes before the others.
  const BoneColumns bones(work, cells.size());
  const std::span<std::uint32_t> firstAtHit = work.array<std::uint32_t>(hits.rows());
  std::uint32_t placesTaken = 0;
  for (const Cell& cell : cells) {
    if (cell.placeAtOuterHit == 0) {
      firstAtHit[cell.outer] = placesTaken;
      placesTaken += cellsAtHit[cell.outer];
    }
    bones.set(firstAtHit[cell.outer] + cell.placeAtOuterHit, boneOf(cell, hits));
  }

  for (Cell& cell : cells) {
    const Bone own = bones[firstAtHit[cell.outer] + cell.placeAtOuterHit];
    const std::size_t end = firstAtHit[cell.outer] + cellsAtHit[cell.outer];
    std::uint32_t twinBits = 0;
    for (std::size_t first = firstAtHit[cell.outer]; first < end; first += lanes) {
      const LaneMask twins =
          lanesWhere([&](std::size_t lane) HWY_ATTR { return isShorterTwin(own, bones[first + lane], minCos2); });
      twinBits |= bitsOf(twins) & firstLanes(end - first);
    }
    cell.state = twinBits != 0 ? CellState::Dead : CellState::Alive;
  }
}

}  // namespace pixreco::detail::tracking::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pixreco::detail::tracking {

HWY_EXPORT(markTwins);

void killFishbones(HostWorkspace& work, HitRows hits, const CellGraph& graph, float minCos2) {
  if (graph.cells.rows() == 0) return;
  const std::span<Cell> cells(&graph.cells[0], graph.cells.rows());
  HWY_DYNAMIC_DISPATCH(markTwins)(work, hits.all(), cells, graph.cellsAtHit, minCos2);
}

}  // namespace pixreco::detail::tracking
#endif
