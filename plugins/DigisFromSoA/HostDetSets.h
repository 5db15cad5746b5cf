#pragma once

#include <vector>

#include <pixreco/DataFormats/table/HostTable.h>

#include "ClusteredDigis.h"
#include "HostGroupWriter.h"

namespace pixreco::detSets {

/// Sorts an event's digis and clusters by detector on the host. It keeps its working memory from one event to the next.
///
/// It finds each module's digis, and sorts the modules by their ids. Then it writes the outputs for a group of modules
/// at a time, so that all the rows that it moves are in the cache.
class HostSorter {
 public:
  /// Throws std::invalid_argument if the input tables do not belong together.
  void run(ClusteredDigis input, const Outputs<TableBuilder>& tables);

 private:
  struct ModuleDigis {
    std::uint32_t count = 0;
    std::uint32_t firstRun = noRun;
    std::uint32_t lastRun = noRun;
  };

  std::uint32_t findRuns(ClusteredDigis input);
  void addRun(DigiRun run, std::uint32_t module, std::uint32_t rawId);
  void orderModules();
  void addToGroup(View<const ModuleClusters> clustersOf, std::uint32_t module);
  void beginGroup(std::uint32_t firstDigi, std::uint32_t firstCluster);

  std::vector<char> endsRun_;  // A flag for each digi.
  std::vector<DigiRun> runs_;
  std::vector<ModuleDigis> modules_;

  // The ids seldom change, so these two are kept for the next event.
  std::vector<std::uint32_t> idOfModule_;
  std::vector<std::uint32_t> moduleOrder_;  // All modules, by their ids.

  ModuleGroup group_;
  GroupWorkspace workspace_;
};

}  // namespace pixreco::detSets
