// The graph of the cellular automaton. Its nodes are the cells, which are the doublets that have a connection.
//
// Its lists are linked through row numbers, since any number of threads can add to such a list at once. The order in
// a list depends on timing, and no result depends on that order.
#pragma once

#include <pixreco/DataFormats/algorithm/Loops.h>

#include "Search.h"

namespace pixreco::detail::tracking {

enum class CellState : std::uint32_t { Alive, Dead };

/// It is aligned and has no padding, so that the GPU writes it with three instructions.
struct alignas(16) Cell {
  std::uint32_t inner, outer;  ///< Its hits.
  Vector3 inwards;             ///< The step from the outer hit to the inner one.
  float lengthSquared;
  std::uint32_t innerModule;
  CellState state = CellState::Alive;
  std::uint32_t nextAtOuterHit = noRow;  ///< Another cell that ends in the same hit.
  std::uint32_t firstLink = noRow;       ///< The first of the links to living cells further out.
  std::uint32_t mostHits = 0;            ///< The hits of the longest tuple through it.
  std::uint32_t bestTuple = noRow;       ///< The best loose tuple through it.
};

/// A way outwards from a cell.
struct alignas(8) Link {
  std::uint32_t cell;
  std::uint32_t next;  ///< Another link from the same cell.
};

struct CellGraph {
  Temporary<Cell> cells;
  std::span<std::uint32_t> cellOfDoublet;
  std::span<std::uint32_t> firstCellAtHit;
  std::span<Link> links;  ///< There is a place for each connection.
};

PIXRECO_INLINE Vector3 pointOf(View<const Hits> hits, std::uint32_t row) {
  return {hits.xGlobal(row), hits.yGlobal(row), hits.zGlobal(row)};
}

/// Fills in the cell of a doublet, and enters it in the list of its outer hit.
PIXRECO_INLINE void makeCell(const CellGraph& graph, View<const Hits> hits, std::uint32_t row, std::uint32_t inner,
                             std::uint32_t outer) {
  const Vector3 inwards = pointOf(hits, inner) - pointOf(hits, outer);
  graph.cells[row] = {.inner = inner,
                      .outer = outer,
                      .inwards = inwards,
                      .lengthSquared = dot(inwards, inwards),
                      .innerModule = hits.detectorIndex(inner),
                      .nextAtOuterHit = atomic::exchange(graph.firstCellAtHit[outer], row)};
}

/// Where modules overlap, or a pair skips a layer, one particle gives several parallel cells that end in the same hit.
/// They look like a fishbone. Only the shortest is kept, so that the particle gives one track.
PIXRECO_INLINE bool isShorterTwin(const Cell& cell, const Cell& other, float minCos2) {
  const bool parallel =
      math::square(dot(cell.inwards, other.inwards)) >= minCos2 * (cell.lengthSquared * other.lengthSquared);
  const bool winsTie = math::allOf(other.lengthSquared == cell.lengthSquared, other.inner < cell.inner);
  const bool shorter = math::anyOf(other.lengthSquared < cell.lengthSquared, winsTie);
  return math::allOf(other.innerModule != cell.innerModule, parallel, shorter);
}

PIXRECO_INLINE bool hasShorterTwin(const CellGraph& graph, const Cell& cell, float minCos2) {
  for (std::uint32_t row = graph.firstCellAtHit[cell.outer]; row != noRow; row = graph.cells[row].nextAtOuterHit) {
    if (isShorterTwin(cell, graph.cells[row], minCos2)) return true;
  }
  return false;
}

/// Each marks the cells that have a shorter twin as dead. The host looks at a vector of other cells at a time.
void killFishbones(HostWorkspace& work, const CellGraph& graph, float minCos2);

#ifdef __CUDACC__
inline void killFishbones(DeviceWorkspace& work, const CellGraph& graph, float minCos2) {
  forEachRow(work, graph.cells, [=] PIXRECO_HOST_DEVICE(std::uint32_t row) {
    if (hasShorterTwin(graph, graph.cells[row], minCos2)) graph.cells[row].state = CellState::Dead;
  });
}
#endif

/// A doublet may have several connections, and the first to claim it makes its cell.
PIXRECO_INLINE bool claim(const CellGraph& graph, std::uint32_t doublet) {
  constexpr std::uint32_t claimed = noRow - 1;
  return atomic::compareAndSwap(graph.cellOfDoublet[doublet], noRow, claimed) == noRow;
}

/// Which of its two doublets a connection has claimed.
struct Claims {
  bool inner, outer;
};

template <class Workspace>
void makeCells(Workspace& work, HitRows hits, Temporary<Connection> connections, const CellGraph& graph) {
  const std::span<Claims> claims = work.template array<Claims>(connections.capacity());
  const auto count = [=] PIXRECO_HOST_DEVICE(std::uint32_t row) -> std::uint32_t {
    claims[row] = {claim(graph, connections[row].innerDoublet), claim(graph, connections[row].outerDoublet)};
    return (claims[row].inner ? 1 : 0) + (claims[row].outer ? 1 : 0);
  };
  const auto fill = [=] PIXRECO_HOST_DEVICE(std::uint32_t row, std::uint32_t first, std::span<Cell> cells) {
    const Connection connection = connections[row];
    const std::uint32_t last = first + cells.size() - 1;
    if (claims[row].inner) {
      graph.cellOfDoublet[connection.innerDoublet] = first;
      makeCell(graph, hits.all(), first, connection.hits[0], connection.hits[1]);
    }
    if (claims[row].outer) {
      graph.cellOfDoublet[connection.outerDoublet] = last;
      makeCell(graph, hits.all(), last, connection.hits[1], connection.hits[2]);
    }
  };
  countAndFill(work, connections, graph.cells, count, fill);
}

/// Turns connections into cells, kills the fishbones, and links the cells that live.
template <class Workspace>
CellGraph buildCellGraph(Workspace& work, HitRows hits, const SearchResult& found, const Cuts& cuts) {
  const Temporary<Connection> connections = found.connections;
  const std::span<std::uint32_t> unset = work.noRows(std::size_t{found.doubletCapacity} + hits.capacity());
  const CellGraph graph = {.cells = work.template temporary<Cell>(connections.capacity() * 3ULL / 2),
                           .cellOfDoublet = unset.first(found.doubletCapacity),
                           .firstCellAtHit = unset.last(hits.capacity()),
                           .links = work.template array<Link>(connections.capacity())};
  makeCells(work, hits, connections, graph);
  killFishbones(work, graph, cuts.fishboneCos2);

  forEachRow(work, connections, [=] PIXRECO_HOST_DEVICE(std::uint32_t row) {
    const std::uint32_t from = graph.cellOfDoublet[connections[row].innerDoublet];
    const std::uint32_t to = graph.cellOfDoublet[connections[row].outerDoublet];
    if (graph.cells[to].state == CellState::Dead) return;
    graph.links[row] = {.cell = to, .next = atomic::exchange(graph.cells[from].firstLink, row)};
  });
  return graph;
}

}  // namespace pixreco::detail::tracking
