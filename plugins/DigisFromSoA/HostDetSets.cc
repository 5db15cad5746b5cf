#include "HostDetSets.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <stdexcept>
#include <string_view>

namespace pixreco::detSets {
namespace {

/// Names the row at which the tables were found not to match.
[[noreturn]] void failAt(const char* table, std::uint32_t row) {
  throw std::invalid_argument(fmt::format("{} (see row {} of the {})", mismatchedTables, row, table));
}

void checkClusters(ClusteredDigis input) {
  for (std::uint32_t module = 0; module < input.modules.rows(); ++module) {
    if (!input.isModuleInPlace(module)) failAt("modules", module);
  }
  for (std::uint32_t hit = 0; hit < input.clusters.rows(); ++hit) {
    if (!input.isClusterInPlace(hit)) failAt("clusters", hit);
  }
}

}  // namespace

void HostSorter::run(ClusteredDigis input, const Outputs<TableBuilder>& tables) {
  checkClusters(input);
  findRuns(input);
  const std::uint32_t keptDigis = orderModules(input.modules);
  writeDigis(input, tables.digis.resize(keptDigis));
  orderClusters(input.clusters);
  orderPixels(input, keptDigis);
  const View<DetClusters> clusters = tables.clusters.resize(input.clusters.rows());
  writeClusters(input, clusters);

  // A few clusters at a time keep the running sums in the cache.
  constexpr std::uint32_t clustersAtOnce = 128;
  const View<ClusterPixels> pixels = tables.pixels.resize(keptDigis);
  for (std::uint32_t first = 0; first < clusters.rows(); first += clustersAtOnce) {
    writePixels(input, clusters.slice(first, std::min(clustersAtOnce, clusters.rows() - first)), pixels);
  }
}

/// Also notes each module's detector id. The ids come from the digis, so that the job needs no geometry.
void HostSorter::findRuns(ClusteredDigis input) {
  const View<const Digis> digis = input.digis;
  const std::size_t rows = digis.rows();
  runs_.clear();
  modules_.assign(input.modules.rows(), {});
  if (rows == 0) return;

  // Marking the ends of the runs vectorises, and so does the search for the marks.
  endsRun_.resize(rows);
  char* endsRun = endsRun_.data();
  PIXRECO_INDEPENDENT_ITERATIONS
  for (std::size_t row = 0; row < rows - 1; ++row) {
    const bool changesModule = digis.moduleInd(row) != digis.moduleInd(row + 1);
    const bool changesId = digis.rawIdArr(row) != digis.rawIdArr(row + 1);
    const bool changesKept = (digis.clus(row) >= 0) != (digis.clus(row + 1) >= 0);
    endsRun[row] = changesModule | changesId | changesKept;
  }
  endsRun[rows - 1] = true;

  const std::string_view marks(endsRun, rows);
  std::uint32_t first = 0;
  while (first < rows) {
    const std::uint32_t end = marks.find(char{true}, first) + 1;
    if (digis.clus(first) >= 0) {
      addRun({.first = first, .count = end - first, .module = digis.moduleInd(first)}, digis.rawIdArr(first));
    }
    first = end;
  }
}

void HostSorter::addRun(Run run, std::uint32_t rawId) {
  if (run.module >= modules_.size()) failAt("digis", run.first);
  ModuleCursor& cursor = modules_[run.module];
  if (cursor.digis > 0 && cursor.rawId != rawId) failAt("digis", run.first);
  cursor.rawId = rawId;
  cursor.digis += run.count;
  runs_.push_back(run);
}

/// Finds where each module begins in the outputs. Returns the number of digis in all modules.
std::uint32_t HostSorter::orderModules(View<const ModuleClusters> modules) {
  moduleOrder_.clear();
  for (std::uint32_t module = 0; module < modules.rows(); ++module) {
    if (modules.clusInModule(module) > 0) moduleOrder_.push_back(module);
  }
  const auto idOf = [&](std::uint32_t module) { return modules_[module].rawId; };
  std::ranges::sort(moduleOrder_, {}, idOf);
  const auto sharedId = std::ranges::adjacent_find(moduleOrder_, {}, idOf);
  if (sharedId != moduleOrder_.end()) failAt("modules", *sharedId);

  std::uint32_t digisBefore = 0;
  std::uint32_t clustersBefore = 0;
  for (const std::uint32_t module : moduleOrder_) {
    modules_[module].nextDigi = digisBefore;
    modules_[module].nextCluster = clustersBefore;
    digisBefore += modules_[module].digis;
    clustersBefore += modules.clusInModule(module);
  }
  return digisBefore;
}

/// Copies each run to its module's cursor.
void HostSorter::writeDigis(ClusteredDigis input, View<DetDigis> output) {
  for (const Run run : runs_) {
    const std::size_t first = modules_[run.module].nextDigi;
    modules_[run.module].nextDigi += run.count;
    PIXRECO_INDEPENDENT_ITERATIONS
    for (std::size_t i = 0; i < run.count; ++i) output.set(first + i, input.detDigi(run.first + i));
  }
}

/// Two counting sorts, first by minRow and then by module. The second keeps the order of the first within a module.
void HostSorter::orderClusters(View<const Clusters> clusters) {
  std::uint16_t highestRow = 0;
  for (const std::uint16_t row : clusters.minRow()) highestRow = std::max(highestRow, row);
  nextOfRow_.assign(highestRow + 1, 0);
  for (const std::uint16_t row : clusters.minRow()) ++nextOfRow_[row];
  std::exclusive_scan(nextOfRow_.begin(), nextOfRow_.end(), nextOfRow_.begin(), 0U);

  hitsByRow_.resize(clusters.rows());
  for (std::uint32_t hit = 0; hit < clusters.rows(); ++hit) {
    std::uint32_t& next = nextOfRow_[clusters.minRow(hit)];
    hitsByRow_[next] = hit;
    ++next;
  }
  clusterOrder_.resize(clusters.rows());
  for (const std::uint32_t hit : hitsByRow_) {
    std::uint32_t& next = modules_[clusters.detectorIndex(hit)].nextCluster;
    clusterOrder_[next] = hit;
    ++next;
  }
}

/// A counting sort of the digis by cluster, for which the clusters' sizes are the counts.
void HostSorter::orderPixels(ClusteredDigis input, std::uint32_t pixels) {
  nextPixel_.resize(input.clusters.rows());
  std::uint32_t pixelsBefore = 0;
  for (const std::uint32_t hit : clusterOrder_) {
    const std::uint32_t size = input.clusters.size(hit);
    if (size > pixels - pixelsBefore) failAt("clusters", hit);
    nextPixel_[hit] = pixelsBefore;
    pixelsBefore += size;
  }

  // A cluster may turn out to have more digis than its size. The extra room keeps its cursor within the array until
  // writeClusters notices that.
  pixelOrder_.resize(std::size_t{2} * pixels);
  std::uint32_t* order = pixelOrder_.data();
  for (const Run run : runs_) {
    std::uint32_t* nextOfCluster = nextPixel_.data() + input.modules.clusModuleStart(run.module);
    const std::uint32_t clusters = input.modules.clusInModule(run.module);
    for (std::size_t row = run.first; row < run.first + run.count; ++row) {
      const std::uint32_t number = input.digis.clus(row);
      if (number >= clusters) failAt("digis", row);
      const std::uint32_t place = nextOfCluster[number];
      nextOfCluster[number] = place + 1;
      order[place] = row;
    }
  }
}

void HostSorter::writeClusters(ClusteredDigis input, View<DetClusters> output) const {
  const std::uint32_t* order = clusterOrder_.data();
  const std::uint32_t* endOfPixels = nextPixel_.data();
  std::uint32_t firstPixel = 0;
  std::size_t row = 0;
  for (const std::uint32_t module : moduleOrder_) {
    const std::uint32_t rawId = modules_[module].rawId;
    const std::uint32_t firstHit = input.modules.clusModuleStart(module);
    for (const std::size_t end = row + input.modules.clusInModule(module); row < end; ++row) {
      const std::uint32_t hit = order[row];
      const DetClusters::Row cluster = input.detCluster(hit, firstHit, rawId, firstPixel);
      firstPixel += cluster.size;
      if (endOfPixels[hit] != firstPixel) failAt("clusters", hit);
      output.set(row, cluster);
    }
  }
}

/// Writes the pixels and the barycentres of some consecutive clusters. A loop over each cluster's pixels would end at
/// times that the processor cannot predict. So one loop sums over all their pixels, and a cluster's moments are the
/// difference between the running sums at its two ends.
void HostSorter::writePixels(ClusteredDigis input, View<DetClusters> clusters, View<ClusterPixels> pixels) {
  const std::size_t first = clusters.firstPixel().front();
  const std::size_t count = clusters.firstPixel().back() + clusters.size().back() - first;
  if (runningSums_.size() < count + 1) runningSums_.resize(count + 1);
  Moments* sumsBefore = runningSums_.data();
  const std::uint32_t* order = pixelOrder_.data() + first;
  Moments sums;
  sumsBefore[0] = sums;
  for (std::size_t i = 0; i < count; ++i) {
    const ClusterPixels::Row pixel = input.clusterPixel(order[i]);
    pixels.set(first + i, pixel);
    sums.add(pixel.row, pixel.column, pixel.charge);
    sumsBefore[i + 1] = sums;
  }

  for (std::size_t i = 0; i < clusters.rows(); ++i) {
    const std::size_t begin = clusters.firstPixel(i) - first;
    Moments moments = sumsBefore[begin + clusters.size(i)] - sumsBefore[begin];
    if (moments.weight == 0) moments = momentsOf(pixels.slice(clusters.firstPixel(i), clusters.size(i)));
    clusters.x(i) = moments.x();
    clusters.y(i) = moments.y();
  }
}

}  // namespace pixreco::detSets
