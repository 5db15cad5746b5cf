#include <algorithm>
#include <cstdlib>

#include "Steps.h"

namespace pixreco::test::plain {
namespace {

/// The column comes first, so that cells sort in the order in which clusters are numbered.
struct Cell {
  int column;
  int row;

  auto operator<=>(const Cell&) const = default;
};

/// The rows of the digi table that lie in each cell of one module. A pixel that was sent twice has two.
using DigisByCell = std::map<Cell, std::vector<std::uint32_t>>;

/// Leaves out the pixels that occur twice, and those below the threshold.
DigisByCell usablePixels(const DigisByCell& pixels, View<const Digis> digis, const PlainOptions& options) {
  DigisByCell usable;
  for (const auto& [cell, copies] : pixels) {
    if (options.removeDuplicates && copies.size() > 1) continue;
    for (const std::uint32_t digi : copies) {
      if (digis.adc(digi) >= options.pixelThreshold) usable[cell].push_back(digi);
    }
  }
  return usable;
}

std::set<Cell> dilate(const std::set<Cell>& cells, ModuleShape shape) {
  std::set<Cell> dilated;
  for (const Cell& cell : cells) {
    for (int column = cell.column - 1; column <= cell.column + 1; ++column) {
      for (int row = cell.row - 1; row <= cell.row + 1; ++row) {
        const bool isInModule = column >= 0 && column < shape.columns && row >= 0 && row < shape.rows;
        if (isInModule) dilated.insert({column, row});
      }
    }
  }
  return dilated;
}

std::set<Cell> withBridges(const std::set<Cell>& cells, ModuleShape shape) {
  const std::set<Cell> dilated = dilate(cells, shape);
  const auto isCovered = [&](int column, int row) {
    const bool isBeyondTheRows = row < 0 || row >= shape.rows;
    return isBeyondTheRows || dilated.contains({column, row});
  };
  std::set<Cell> result = cells;
  for (const auto& [column, row] : dilated) {
    const bool alongRow = isCovered(column - 1, row) && isCovered(column + 1, row);
    const bool alongColumn = isCovered(column, row - 1) && isCovered(column, row + 1);
    if (alongRow && alongColumn) result.insert({column, row});
  }
  return result;
}

/// Pixels are joined over the distance, and a bridge only with what it touches.
std::vector<Cell> cellsJoinedWith(Cell cell, const DigisByCell& pixels, const PlainOptions& options) {
  std::vector<Cell> cells;
  for (int columns = -options.columnDistance; columns <= options.columnDistance; ++columns) {
    for (int rows = -options.rowDistance; rows <= options.rowDistance; ++rows) {
      const Cell other{cell.column + columns, cell.row + rows};
      const bool touches = std::abs(columns) <= 1 && std::abs(rows) <= 1;
      if (touches || (pixels.contains(cell) && pixels.contains(other))) cells.push_back(other);
    }
  }
  return cells;
}

/// Returns the digis of all cells that can be reached from the start, and takes those cells out of `unvisited`.
std::vector<std::uint32_t> floodFill(Cell start, std::set<Cell>& unvisited, const DigisByCell& pixels,
                                     const PlainOptions& options) {
  std::vector<std::uint32_t> members;
  std::vector<Cell> pending = {start};
  unvisited.erase(start);
  while (!pending.empty()) {
    const Cell cell = pending.back();
    pending.pop_back();
    if (pixels.contains(cell)) {
      for (const std::uint32_t digi : pixels.at(cell)) members.push_back(digi);
    }
    for (const Cell& next : cellsJoinedWith(cell, pixels, options)) {
      if (!unvisited.contains(next)) continue;
      unvisited.erase(next);
      pending.push_back(next);
    }
  }
  return members;
}

bool passesCuts(const std::vector<Digis::Row>& cluster, std::uint32_t layer, const PlainOptions& options) {
  std::int64_t charge = 0;
  bool hasSeed = false;
  for (const Digis::Row& pixel : cluster) {
    charge += pixel.adc;
    if (pixel.adc >= options.seedThreshold) hasSeed = true;
  }
  if (!hasSeed) return false;
  const int cut = layer == 0 ? options.thresholds.layer1 : options.thresholds.otherLayers;
  return options.thresholds.keepAtThreshold ? charge >= cut : charge > cut;
}

void clusterModule(Tables& out, const Geometry& geometry, const PlainOptions& options, std::uint16_t module,
                   const DigisByCell& pixels) {
  std::set<Cell> unvisited;
  for (const auto& [cell, copies] : pixels) unvisited.insert(cell);
  if (options.morphing.contains(module)) unvisited = withBridges(unvisited, geometry.shapes()[module]);

  const View<Digis> digis = out.digis.builder().view();
  const std::uint32_t firstCluster = out.clusters.rows();
  std::uint32_t keptClusters = 0;
  for (const auto& [cell, copies] : pixels) {
    if (!unvisited.contains(cell)) continue;
    const std::vector<std::uint32_t> members = floodFill(cell, unvisited, pixels, options);
    std::vector<Digis::Row> cluster;
    for (const std::uint32_t digi : members) cluster.push_back(out.digis.view()[digi]);
    if (!passesCuts(cluster, geometry.modules()[module].layer, options)) continue;

    addClusterAndHit(out, geometry, cluster);
    for (const std::uint32_t digi : members) digis.clus(digi) = keptClusters;
    ++keptClusters;
  }
  out.modules.builder().append({firstCluster, keptClusters});
}

}  // namespace

void makeClusters(Tables& out, const Geometry& geometry, const PlainOptions& options) {
  const View<Digis> digis = out.digis.builder().view();
  std::vector<DigisByCell> byModule(geometry.modules().size());
  for (std::uint32_t digi = 0; digi < digis.rows(); ++digi) {
    if (digis.moduleInd(digi) == removedModule) continue;
    const Cell cell{digis.yy(digi), digis.xx(digi)};
    byModule[digis.moduleInd(digi)][cell].push_back(digi);
  }

  for (std::size_t module = 0; module < byModule.size(); ++module) {
    if (!byModule[module].empty()) ++out.counts.nModules;
    clusterModule(out, geometry, options, module, usablePixels(byModule[module], out.digis.view(), options));
  }

  for (std::uint32_t digi = 0; digi < digis.rows(); ++digi) {
    if (digis.clus(digi) == noCluster) digis.moduleInd(digi) = removedModule;
  }
  out.counts.nDigis = digis.rows();
  out.counts.nClusters = out.clusters.rows();
}

}  // namespace pixreco::test::plain
