#pragma once

#include <memory>

#include <pixreco/DataFormats/Clusters.h>
#include <pixreco/DataFormats/Digis.h>
#include <pixreco/DataFormats/table/HostTable.h>

#include "../Settings.h"

namespace pixreco::detail {

struct ClusterWorkspace;

struct EventCounts {
  Counts::Row counts;
  std::uint32_t rejected;  ///< The number of clusters that fail the charge cut.
};

/// Clusters calibrated digis on the host, by the default ClusterRules. It keeps its working memory from one event to
/// the next.
class HostClusterizer {
 public:
  HostClusterizer();

  /// Gives each digi its cluster, or removes it. Each digi must lie within its module, or have invalidModuleId.
  EventCounts run(const ClusterSettings& settings, View<Digis> digis, TableBuilder<Clusters> clusters,
                  TableBuilder<ModuleClusters> modules);

 private:
  std::shared_ptr<ClusterWorkspace> workspace_;
};

}  // namespace pixreco::detail
