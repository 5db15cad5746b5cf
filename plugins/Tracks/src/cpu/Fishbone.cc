// Takes the cells, and marks those that have a shorter twin as dead.
//
// The cells that end in one hit are first copied side by side, with an array for each quantity. Each cell is then
// compared with a vector of them at a time. In a dense event a hit has hundreds.
#include <numeric>

#include "../Cells.h"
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

/// What isShorterTwin reads of the cells.
struct CellColumns {
  float *x, *y, *z, *lengthSquared;
  std::uint32_t *inner, *innerModule;

  CellColumns(HostWorkspace& work, std::size_t cells)
      : x(paddedArray<float>(work, cells)),
        y(paddedArray<float>(work, cells)),
        z(paddedArray<float>(work, cells)),
        lengthSquared(paddedArray<float>(work, cells)),
        inner(paddedArray<std::uint32_t>(work, cells)),
        innerModule(paddedArray<std::uint32_t>(work, cells)) {}

  HWY_INLINE void set(std::size_t place, const Cell& cell) const {
    x[place] = cell.inwards.x;
    y[place] = cell.inwards.y;
    z[place] = cell.inwards.z;
    lengthSquared[place] = cell.lengthSquared;
    inner[place] = cell.inner;
    innerModule[place] = cell.innerModule;
  }

  HWY_INLINE Cell operator[](std::size_t place) const {
    return {.inner = inner[place],
            .inwards = {x[place], y[place], z[place]},
            .lengthSquared = lengthSquared[place],
            .innerModule = innerModule[place]};
  }
};

/// A counting sort of the cells by their outer hits. Returns where each hit's cells begin, and where the last end.
std::span<const std::uint32_t> groupByOuterHit(HostWorkspace& work, std::span<const Cell> cells, std::size_t hits,
                                               const CellColumns columns) {
  // Each entry first counts its group, then marks the group's end, and moves down to its beginning as the group fills.
  const std::span<std::uint32_t> groups = work.zeros(hits + 1);
  for (const Cell& cell : cells) ++groups[cell.outer];
  std::partial_sum(groups.begin(), groups.end(), groups.begin());
  for (const Cell& cell : cells) {
    --groups[cell.outer];
    columns.set(groups[cell.outer], cell);
  }
  return groups;
}

}  // namespace

void markTwins(HostWorkspace& work, std::span<Cell> cells, std::size_t hits, float minCos2) {
  const CellColumns others(work, cells.size());
  const std::span<const std::uint32_t> firstAtHit = groupByOuterHit(work, cells, hits, others);
  for (Cell& cell : cells) {
    const std::size_t end = firstAtHit[cell.outer + 1];
    std::uint32_t twinBits = 0;
    for (std::size_t first = firstAtHit[cell.outer]; first < end; first += lanes) {
      const LaneMask twins =
          lanesWhere([&](std::size_t lane) HWY_ATTR { return isShorterTwin(cell, others[first + lane], minCos2); });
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

void killFishbones(HostWorkspace& work, const CellGraph& graph, float minCos2) {
  if (graph.cells.rows() == 0) return;
  const std::span<Cell> cells(&graph.cells[0], graph.cells.rows());
  HWY_DYNAMIC_DISPATCH(markTwins)(work, cells, graph.firstCellAtHit.size(), minCos2);
}

}  // namespace pixreco::detail::tracking
#endif
