// A tuple is a chain of hits: a path through living cells, from a starting pair to a cell that leads no further.
#pragma once

#include <pixreco/DataFormats/Tracks.h>

#include "Cells.h"

namespace pixreco::detail::tracking {

struct Tuple {
  std::uint32_t firstCell;  ///< Where its path begins in TupleList::paths.
  std::uint32_t event;
  std::uint8_t nHits;
  std::uint8_t quality = TrackQuality::duplicate;  ///< It stays so unless the tuple is fitted.
  float absTip = 0;
};

struct TupleList {
  Temporary<Tuple> tuples;
  Temporary<std::uint32_t> paths;  ///< The cells of each tuple, from the inside out.
  Temporary<Cell> cells;
  std::span<std::uint32_t> tuplesOfEvent;

  /// A tuple has one cell fewer than it has hits.
  PIXRECO_INLINE Cell& cell(const Tuple& tuple, std::uint32_t i) const { return cells[paths[tuple.firstCell + i]]; }

  PIXRECO_INLINE std::uint32_t hit(const Tuple& tuple, std::uint32_t i) const {
    return i == 0 ? cell(tuple, 0).inner : cell(tuple, i - 1).outer;
  }

  /// The canonical order, which is that of the lists of hits in a dictionary.
  PIXRECO_INLINE bool isBefore(const Tuple& a, const Tuple& b) const {
    for (std::uint32_t i = 0; i < a.nHits && i < b.nHits; ++i) {
      if (hit(a, i) != hit(b, i)) return hit(a, i) < hit(b, i);
    }
    return a.nHits < b.nHits;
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

/// Stores a path as a tuple. Returns false if there are so many that the search should give up.
PIXRECO_INLINE bool addTuple(const TupleList& list, std::span<const std::uint32_t> path, std::uint32_t event) {
  const auto nHits = static_cast<std::uint8_t>(path.size() + 1);
  const std::uint32_t row = list.tuples.extend(1);
  const std::uint32_t firstCell = list.paths.extend(path.size());
  if (row == noRow || firstCell == noRow) return !list.tuples.isPastLimit();

  list.tuples[row] = {.firstCell = firstCell, .event = event, .nHits = nHits};
  for (std::uint32_t i = 0; i < path.size(); ++i) {
    list.paths[firstCell + i] = path[i];
    atomic::raiseTo(list.cells[path[i]].mostHits, nHits);
  }
  return true;
}

/// Walks every path that begins with a cell, depth first. Returns the number of tuples that it has found.
PIXRECO_INLINE std::uint32_t followPaths(const CellGraph& graph, const TupleList& list, std::uint32_t start,
                                         std::uint32_t event, std::uint32_t minHits) {
  std::uint32_t path[TrackOptions::maxHitsPerTrack];
  std::uint32_t untriedLink[TrackOptions::maxHitsPerTrack];  // For each cell of the path, the next link to follow.
  path[0] = start;
  untriedLink[0] = graph.cells[start].firstLink;

  std::uint32_t found = 0;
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
    if (!ends || length + 1 < minHits) continue;
    if (!addTuple(list, {path, length}, event)) break;
    ++found;
  }
  return found;
}

template <class Workspace>
TupleList findTuples(Workspace& work, HitRows hits, const CellGraph& graph, const Cuts& cuts) {
  // Triplet mode finds about a tuple for each connection, and quadruplet mode a fifth of that.
  const std::uint64_t expected = graph.links.size() / (cuts.minHits == 3 ? 1 : 4);
  const TupleList list = {.tuples = work.template temporary<Tuple>(expected, cuts.tupleLimit),
                          .paths = work.template temporary<std::uint32_t>(4 * expected),
                          .cells = graph.cells,
                          .tuplesOfEvent = work.zeros(work.events())};

  forEachRow(work, graph.cells, [=] PIXRECO_HOST_DEVICE(std::uint32_t row) {
    const Cell& cell = graph.cells[row];
    if (!cell.alive || cell.firstLink == noRow || !isInStartingPair(cell, hits.all(), cuts)) return;
    const std::uint32_t event = hits.eventOf(cell.inner);
    const std::uint32_t found = followPaths(graph, list, row, event, cuts.minHits);
    if (found > 0) atomic::add(list.tuplesOfEvent[event], found);
  });
  return list;
}

}  // namespace pixreco::detail::tracking
