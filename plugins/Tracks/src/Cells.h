// The graph of the cellular automaton. Its nodes are the cells, which are the doublets that have a connection.
//
// Its lists are linked through row numbers, since any number of threads can add to such a list at once. The order in
// a list depends on timing, and no result depends on that order.
#pragma once

#include <pixreco/DataFormats/algorithm/Loops.h>

#include "Search.h"

namespace pixreco::detail::tracking {

enum class CellState : std::uint32_t { Alive, Dead };

/// It is aligned and has no padding, so that the GPU writes it with two instructions.
struct alignas(16) Cell {
  std::uint32_t inner, outer;     ///< Its hits.
  std::uint32_t placeAtOuterHit;  ///< Its number among the cells that end in the same hit.
  CellState state = CellState::Alive;
  std::uint32_t firstLink = noRow;  ///< The first of the links to living cells further out.
  std::uint32_t mostHits = 0;       ///< The hits of the longest tuple through it.
  std::uint32_t bestTuple = noRow;  ///< The best loose tuple through it.
  std::uint32_t padding = 0;
};

/// A way outwards from a cell.
struct alignas(8) Link {
  std::uint32_t cell;
  std::uint32_t next;  ///< Another link from the same cell.
};

struct CellGraph {
  Temporary<Cell> cells;
  std::span<std::uint32_t> cellOfDoublet;
  std::span<std::uint32_t> cellsAtHit;  ///< How many cells end in each hit.
  std::span<Link> links;                ///< There is a place for each connection.
};

PIXRECO_INLINE Cell makeCell(const CellGraph& graph, std::uint32_t inner, std::uint32_t outer) {
  return {.inner = inner, .outer = outer, .placeAtOuterHit = atomic::add(graph.cellsAtHit[outer], 1)};
}

/// Each marks the cells that have a shorter twin as dead; see Fishbone.h.
void killFishbones(HostWorkspace& work, HitRows hits, const CellGraph& graph, float minCos2);
void killFishbones(DeviceWorkspace& work, HitRows hits, const CellGraph& graph, float minCos2);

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
void makeCells(Workspace& work, Temporary<Connection> connections, const CellGraph& graph) {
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
      cells.front() = makeCell(graph, connection.hits[0], connection.hits[1]);
    }
    if (claims[row].outer) {
      graph.cellOfDoublet[connection.outerDoublet] = last;
      cells.back() = makeCell(graph, connection.hits[1], connection.hits[2]);
    }
  };
  countAndFill(work, connections, graph.cells, count, fill);
}

/// Turns connections into cells, kills the fishbones, and links the cells that live.
template <class Workspace>
CellGraph buildCellGraph(Workspace& work, HitRows hits, const SearchResult& found, const Cuts& cuts) {
  const Temporary<Connection> connections = found.connections;
  const CellGraph graph = {.cells = work.template temporary<Cell>(connections.capacity() * 3ULL / 2),
                           .cellOfDoublet = work.noRows(found.doubletCapacity),
                           .cellsAtHit = work.zeros(hits.capacity()),
                           .links = work.template array<Link>(connections.capacity())};
  makeCells(work, connections, graph);
  killFishbones(work, hits, graph, cuts.fishboneCos2);

  forEachRow(work, connections, [=] PIXRECO_HOST_DEVICE(std::uint32_t row) {
    const std::uint32_t from = graph.cellOfDoublet[connections[row].innerDoublet];
    const std::uint32_t to = graph.cellOfDoublet[connections[row].outerDoublet];
    if (graph.cells[to].state == CellState::Dead) return;
    graph.links[row] = {.cell = to, .next = atomic::exchange(graph.cells[from].firstLink, row)};
  });
  return graph;
}

}  // namespace pixreco::detail::tracking
