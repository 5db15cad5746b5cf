// A tuple is a chain of hits: a path through living cells, from a starting pair to a cell that leads no further.
#pragma once

#include <pixreco/DataFormats/Tracks.h>

#include "Cells.h"

namespace pixreco::detail::tracking {

struct alignas(8) Tuple {
  std::uint16_t event;
  std::uint8_t nHits;
  std::uint8_t quality = TrackQuality::duplicate;  ///< It stays so unless the tuple is fitted.
  float absTip = 0;
};

/// A hit of a tuple, and the cell that leads on from it. The last hit has no cell.
struct alignas(8) PathStep {
  std::uint32_t hit;
  std::uint32_t cell;
};

struct TupleList {
  Temporary<std::uint32_t> starts;  ///< The first cell of each tuple. The tuples of one start lie side by side.
  std::span<Tuple> tuples;
  /// The first steps of all tuples, then their second steps, and so on. The room that short tuples leave is never read.
  std::span<PathStep> steps;
  Temporary<Cell> cells;
  std::span<std::uint32_t> tuplesOfEvent;

  PIXRECO_INLINE PathStep& step(std::uint32_t tuple, std::uint32_t i) const { return steps[i * tuples.size() + tuple]; }
  PIXRECO_INLINE std::uint32_t hit(std::uint32_t tuple, std::uint32_t i) const { return step(tuple, i).hit; }
  PIXRECO_INLINE Cell& cell(std::uint32_t tuple, std::uint32_t i) const { return cells[step(tuple, i).cell]; }
  PIXRECO_INLINE std::uint32_t nHits(std::uint32_t tuple) const { return tuples[tuple].nHits; }

  /// The canonical order, which is that of the lists of hits in a dictionary.
  PIXRECO_INLINE bool isBefore(std::uint32_t a, std::uint32_t b) const {
    for (std::uint32_t i = 0; i < nHits(a) && i < nHits(b); ++i) {
      if (hit(a, i) != hit(b, i)) return hit(a, i) < hit(b, i);
    }
    return nHits(a) < nHits(b);
  }
};

PIXRECO_INLINE bool isInStartingPair(const Cell& cell, View<const Hits> hits, const Cuts& cuts) {
  const LayerCuts& innerLayer = cuts.layers[cuts.roles[hits.detectorIndex(cell.inner)].layer];
  const std::uint32_t outerLayer = cuts.roles[hits.detectorIndex(cell.outer)].layer;
  for (std::uint32_t pair = innerLayer.firstPair; pair < innerLayer.endPair; ++pair) {
    if (cuts.pairs[pair].outerLayer == outerLayer) return cuts.pairs[pair].start;
  }
  return false;
}

/// Walks every path that begins with a cell, depth first. It calls use(cells) for each that leads no further, until
/// that returns false.
template <class Use>
PIXRECO_INLINE void forEachPath(const CellGraph& graph, std::uint32_t start, Use use) {
  std::uint32_t path[TrackOptions::maxHitsPerTrack];
  std::uint32_t untriedLink[TrackOptions::maxHitsPerTrack];  // For each cell of the path, the next link to follow.
  path[0] = start;
  untriedLink[0] = graph.cells[start].firstLink;

  std::uint32_t length = 1;
  while (length > 0) {
    if (untriedLink[length - 1] == noRow) {
      --length;
      continue;
    }
    const Link link = graph.links[untriedLink[length - 1]];
    untriedLink[length - 1] = link.next;
    path[length] = link.cell;
    untriedLink[length] = graph.cells[link.cell].firstLink;
    ++length;

    const bool ends = untriedLink[length - 1] == noRow;
    if (ends && !use(std::span<const std::uint32_t>(path, length))) return;
  }
}

/// An event can have more paths than could ever be walked. So a long walk reports to a common total now and then, and
/// gives up once that has passed the limit on tuples. Paths that are too short take time too, so they count there.
PIXRECO_INLINE std::uint32_t countTuples(const CellGraph& graph, std::uint32_t start, const Cuts& cuts,
                                         std::uint32_t& reportedTotal) {
  constexpr std::uint32_t pathsPerReport = 1024;
  std::uint32_t paths = 0;
  std::uint32_t count = 0;
  bool pastLimit = false;
  forEachPath(graph, start, [&](std::span<const std::uint32_t> path) {
    if (path.size() + 1 >= cuts.minHits) ++count;
    ++paths;
    if (paths % pathsPerReport == 0) pastLimit = atomic::add(reportedTotal, pathsPerReport) > cuts.tupleLimit.rows;
    return !pastLimit;
  });
  return pastLimit ? cuts.tupleLimit.rows + 1 : count;
}

/// Writes the paths of all the tuples that have the same start as `first`, which is the first of them.
PIXRECO_INLINE void writePaths(const CellGraph& graph, const TupleList& list, std::uint32_t first, HitRows hits,
                               std::uint32_t minHits) {
  const std::uint32_t start = list.starts[first];
  const std::uint16_t event = hits.eventOf(graph.cells[start].inner);
  std::uint32_t tuple = first;
  forEachPath(graph, start, [&](std::span<const std::uint32_t> path) {
    const std::uint8_t nHits = path.size() + 1;
    if (nHits < minHits) return true;
    list.tuples[tuple] = {.event = event, .nHits = nHits};
    for (std::uint32_t i = 0; i < path.size(); ++i) {
      list.step(tuple, i) = {.hit = graph.cells[path[i]].inner, .cell = path[i]};
      atomic::raiseTo(graph.cells[path[i]].mostHits, nHits);
    }
    list.step(tuple, path.size()) = {.hit = graph.cells[path.back()].outer, .cell = noRow};
    ++tuple;
    return true;
  });
  atomic::add(list.tuplesOfEvent[event], tuple - first);
}

template <class Workspace>
TupleList findTuples(Workspace& work, HitRows hits, const CellGraph& graph, const Cuts& cuts) {
  // Triplet mode finds about a tuple for each connection, and quadruplet mode a fifth of that.
  const std::uint64_t expected = graph.links.size() / (cuts.minHits == 3 ? 1 : 4);
  const auto starts = work.template temporary<std::uint32_t>(expected, cuts.tupleLimit);
  const std::span<std::uint32_t> reportedTotal = work.zeros(1);
  const auto count = [=] PIXRECO_HOST_DEVICE(std::uint32_t row) -> std::uint32_t {
    const Cell& cell = graph.cells[row];
    if (cell.state == CellState::Dead || cell.firstLink == noRow || !isInStartingPair(cell, hits.all(), cuts)) return 0;
    return countTuples(graph, row, cuts, reportedTotal[0]);
  };
  const auto fill = [] PIXRECO_HOST_DEVICE(std::uint32_t row, std::uint32_t /*first*/, std::span<std::uint32_t> own) {
    for (std::uint32_t& start : own) start = row;
  };
  countAndFill(work, graph.cells, starts, count, fill);

  const TupleList list = {.starts = starts,
                          .tuples = work.template array<Tuple>(starts.capacity()),
                          .steps = work.template array<PathStep>(std::size_t{starts.capacity()} * cuts.maxHits),
                          .cells = graph.cells,
                          .tuplesOfEvent = work.zeros(work.events())};
  const std::uint32_t minHits = cuts.minHits;
  forEachRow(work, starts, [=] PIXRECO_HOST_DEVICE(std::uint32_t row) {
    const bool isFirstOfItsStart = row == 0 || starts[row - 1] != starts[row];
    if (isFirstOfItsStart) writePaths(graph, list, row, hits, minHits);
  });
  return list;
}

}  // namespace pixreco::detail::tracking
