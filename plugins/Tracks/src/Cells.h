// The graph of the cellular automaton. Its nodes are the cells, which are the doublets that have a connection.
//
// Its lists are linked through row numbers, since any number of threads can add to such a list at once. The order in
// a list depends on timing, and no result depends on that order.
#pragma once

#include <pixreco/DataFormats/algorithm/Loops.h>

#include "Search.h"

namespace pixreco::detail::tracking {

struct Cell {
  std::uint32_t inner, outer;            ///< Its hits.
  std::uint32_t nextAtOuterHit = noRow;  ///< Another cell that ends in the same hit.
  std::uint32_t firstLink = noRow;       ///< The first of the links to living cells further out.
  std::uint32_t mostHits = 0;            ///< The hits of the longest tuple through it.
  std::uint32_t bestTuple = noRow;       ///< The best loose tuple through it.
  bool alive = true;
};

/// A way outwards from a cell.
struct Link {
  std::uint32_t cell;
  std::uint32_t next;  ///< Another link from the same cell.
};

struct CellGraph {
  Temporary<Cell> cells;
  std::span<std::uint32_t> cellOfDoublet;
  std::span<std::uint32_t> firstCellAtHit;
  std::span<Link> links;  ///< There is a place for each connection.
};

/// Makes the cell of a doublet, unless another of its connections has done so.
PIXRECO_INLINE void addCell(const CellGraph& graph, std::uint32_t doublet, std::uint32_t inner, std::uint32_t outer) {
  constexpr std::uint32_t claimed = noRow - 1;
  if (atomic::compareAndSwap(graph.cellOfDoublet[doublet], noRow, claimed) != noRow) return;
  const std::uint32_t cell = graph.cells.append({.inner = inner, .outer = outer});
  if (cell == noRow) return;
  graph.cellOfDoublet[doublet] = cell;
  graph.cells[cell].nextAtOuterHit = atomic::exchange(graph.firstCellAtHit[outer], cell);
}

PIXRECO_INLINE Vector3 pointOf(View<const Hits> hits, std::uint32_t row) {
  return {hits.xGlobal(row), hits.yGlobal(row), hits.zGlobal(row)};
}

/// Where modules overlap, or a pair skips a layer, one particle gives several parallel cells that end in the same hit.
/// They look like a fishbone. Only the shortest is kept, so that the particle gives one track.
PIXRECO_INLINE bool hasShorterTwin(const CellGraph& graph, View<const Hits> hits, std::uint32_t row, float minCos2) {
  const Cell& cell = graph.cells[row];
  const Vector3 end = pointOf(hits, cell.outer);
  const Vector3 step = pointOf(hits, cell.inner) - end;
  const float lengthSquared = dot(step, step);

  for (std::uint32_t other = graph.firstCellAtHit[cell.outer]; other != noRow;
       other = graph.cells[other].nextAtOuterHit) {
    const std::uint32_t otherInner = graph.cells[other].inner;
    const Vector3 otherStep = pointOf(hits, otherInner) - end;
    const float otherSquared = dot(otherStep, otherStep);

    const bool otherModule = hits.detectorIndex(otherInner) != hits.detectorIndex(cell.inner);
    const bool parallel = math::square(dot(step, otherStep)) >= minCos2 * (lengthSquared * otherSquared);
    const bool shorter = otherSquared == lengthSquared ? otherInner < cell.inner : otherSquared < lengthSquared;
    if (math::allOf(otherModule, parallel, shorter)) return true;
  }
  return false;
}

/// Turns connections into cells, kills the fishbones, and links the cells that live.
template <class Workspace>
CellGraph buildCellGraph(Workspace& work, HitRows hits, const SearchResult& found, const Cuts& cuts) {
  const Temporary<Connection> connections = found.connections;
  const CellGraph graph = {.cells = work.template temporary<Cell>(2ULL * connections.capacity()),
                           .cellOfDoublet = work.noRows(found.doubletCapacity),
                           .firstCellAtHit = work.noRows(hits.capacity()),
                           .links = work.template array<Link>(connections.capacity())};

  forEachRow(work, connections, [=] PIXRECO_HOST_DEVICE(std::uint32_t row) {
    const Connection connection = connections[row];
    addCell(graph, connection.innerDoublet, connection.hits[0], connection.hits[1]);
    addCell(graph, connection.outerDoublet, connection.hits[1], connection.hits[2]);
  });

  const float minCos2 = cuts.fishboneCos2;
  forEachRow(work, graph.cells, [=] PIXRECO_HOST_DEVICE(std::uint32_t row) {
    graph.cells[row].alive = !hasShorterTwin(graph, hits.all(), row, minCos2);
  });

  forEachRow(work, connections, [=] PIXRECO_HOST_DEVICE(std::uint32_t row) {
    const std::uint32_t from = graph.cellOfDoublet[connections[row].innerDoublet];
    const std::uint32_t to = graph.cellOfDoublet[connections[row].outerDoublet];
    if (!graph.cells[to].alive) return;
    graph.links[row] = {.cell = to, .next = atomic::exchange(graph.cells[from].firstLink, row)};
  });
  return graph;
}

}  // namespace pixreco::detail::tracking
