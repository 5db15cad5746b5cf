// Takes the cells, and marks those that have a shorter twin as dead.
//
// The bones that end in one hit are first laid side by side. A thread then takes a bone, and compares it with all of
// its group. In a dense event a group has hundreds, and neighbouring threads read the same ones from the cache.
#include "../Fishbone.h"

namespace pixreco::detail::tracking {
namespace {

/// It is aligned and has no padding, so that it is written with two instructions.
struct alignas(16) GroupedBone {
  Bone bone;
  std::uint32_t cell;
  std::uint32_t outer;
};

}  // namespace

void killFishbones(DeviceWorkspace& work, HitRows hits, const CellGraph& graph, float minCos2) {
  const auto bones = work.temporary<GroupedBone>(graph.cells.capacity());
  const std::span<std::uint32_t> firstAtHit = work.array<std::uint32_t>(hits.capacity());

  // The first cell of each hit asks for the room of the whole group.
  const auto count = [=] __device__(std::uint32_t row) -> std::uint32_t {
    const Cell& cell = graph.cells[row];
    return cell.placeAtOuterHit == 0 ? graph.cellsAtHit[cell.outer] : 0;
  };
  const auto noteGroup = [=] __device__(std::uint32_t row, std::uint32_t first, std::span<GroupedBone> /*group*/) {
    firstAtHit[graph.cells[row].outer] = first;
  };
  countAndFill(work, graph.cells, bones, count, noteGroup);

  forEachRow(work, graph.cells, [=] __device__(std::uint32_t row) {
    const Cell cell = graph.cells[row];
    bones[firstAtHit[cell.outer] + cell.placeAtOuterHit] = {boneOf(cell, hits.all()), row, cell.outer};
  });

  forEachRow(work, bones, [=] __device__(std::uint32_t row) {
    const GroupedBone own = bones[row];
    const std::span<const GroupedBone> group(&bones[firstAtHit[own.outer]], graph.cellsAtHit[own.outer]);
    bool hasTwin = false;
#pragma unroll 4
    for (const GroupedBone& other : group) hasTwin |= isShorterTwin(own.bone, other.bone, minCos2);
    if (hasTwin) graph.cells[own.cell].state = CellState::Dead;
  });
}

}  // namespace pixreco::detail::tracking
