#include "HostDetSets.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <optional>
#include <stdexcept>
#include <string_view>

namespace pixreco::detSets {
namespace {

/// This makes the loops long, and still leaves a group's rows in the cache.
constexpr std::uint32_t digisInFullGroup = 512;

}  // namespace

void failAt(const char* table, std::uint32_t row) {
  throw std::invalid_argument(fmt::format("{} (see row {} of the {})", mismatchedTables, row, table));
}

void HostSorter::run(ClusteredDigis input, const Outputs<TableBuilder>& tables) {
  for (std::uint32_t module = 0; module < input.modules.rows(); ++module) {
    if (!input.isModuleInPlace(module)) failAt("modules", module);
  }
  if (input.modules.rows() == 0 && input.clusters.rows() > 0) failAt("clusters", 0);
  const std::uint32_t keptDigis = findRuns(input);
  orderModules();

  const Outputs<View> output{tables.digis.resize(keptDigis), tables.clusters.resize(input.clusters.rows()),
                             tables.pixels.resize(keptDigis)};
  beginGroup(0, 0);
  std::optional<std::uint32_t> previousId;
  for (const std::uint32_t module : moduleOrder_) {
    if (input.modules.clusInModule(module) == 0 && modules_[module].count == 0) continue;
    if (previousId == idOfModule_[module]) failAt("modules", module);
    previousId = idOfModule_[module];

    addToGroup(input.modules, module);
    if (group_.digis < digisInFullGroup) continue;
    writeGroup(workspace_, input, group_, runs_, output);
    beginGroup(group_.firstDigi + group_.digis, group_.firstCluster + group_.clusters);
  }
  writeGroup(workspace_, input, group_, runs_, output);
}

void HostSorter::beginGroup(std::uint32_t firstDigi, std::uint32_t firstCluster) {
  group_.modules.clear();
  group_.firstDigi = firstDigi;
  group_.digis = 0;
  group_.firstCluster = firstCluster;
  group_.clusters = 0;
}

void HostSorter::addToGroup(View<const ModuleClusters> clustersOf, std::uint32_t module) {
  group_.modules.push_back({.index = module,
                            .rawId = idOfModule_[module],
                            .digis = modules_[module].count,
                            .clusters = clustersOf.clusInModule(module),
                            .firstRun = modules_[module].firstRun,
                            .firstHit = clustersOf.clusModuleStart(module),
                            .firstDigi = group_.digis,
                            .firstCluster = group_.clusters});
  group_.digis += modules_[module].count;
  group_.clusters += clustersOf.clusInModule(module);
}

/// Returns the number of digis that belong to clusters.
std::uint32_t HostSorter::findRuns(ClusteredDigis input) {
  const View<const Digis> digis = input.digis;
  runs_.clear();
  modules_.assign(input.modules.rows(), {});
  idOfModule_.resize(input.modules.rows());
  endsRun_.resize(digis.rows());
  markEndsOfRuns(digis, endsRun_);

  const std::string_view marks(endsRun_.data(), endsRun_.size());
  std::uint32_t keptDigis = 0;
  std::uint32_t first = 0;
  while (first < digis.rows()) {
    const std::uint32_t end = marks.find(char{true}, first) + 1;
    if (digis.clus(first) >= 0) {
      addRun({.first = first, .count = end - first}, digis.moduleInd(first), digis.rawIdArr(first));
      keptDigis += end - first;
    }
    first = end;
  }
  return keptDigis;
}

/// Also notes the module's detector id. The ids come from the digis, so that the job needs no geometry.
void HostSorter::addRun(DigiRun run, std::uint32_t module, std::uint32_t rawId) {
  if (module >= modules_.size()) failAt("digis", run.first);
  ModuleDigis& ofModule = modules_[module];
  if (ofModule.count == 0) {
    idOfModule_[module] = rawId;
    ofModule.firstRun = runs_.size();
  } else {
    if (idOfModule_[module] != rawId) failAt("digis", run.first);
    runs_[ofModule.lastRun].next = runs_.size();
  }
  ofModule.lastRun = runs_.size();
  ofModule.count += run.count;
  runs_.push_back(run);
}

void HostSorter::orderModules() {
  if (moduleOrder_.size() != modules_.size()) {
    moduleOrder_.resize(modules_.size());
    std::iota(moduleOrder_.begin(), moduleOrder_.end(), 0);
  }
  const auto idOf = [&](std::uint32_t module) { return idOfModule_[module]; };
  if (!std::ranges::is_sorted(moduleOrder_, {}, idOf)) std::ranges::sort(moduleOrder_, {}, idOf);
}

}  // namespace pixreco::detSets
