#pragma once

#include <memory>

#include <pixreco/DataFormats/Clusters.h>
#include <pixreco/DataFormats/Digis.h>
#include <pixreco/DataFormats/table/HostTable.h>

#include "../Settings.h"

namespace pixreco::detail {

struct ClusterWorkspace;

/// Clusters calibrated digis on the host. It keeps its working memory from one event to the next.
class HostClusterizer {
 public:
  HostClusterizer();

  /// Gives each digi its cluster, or removes it.
  Counts::Row run(const ClusterSettings& settings, View<Digis> digis, TableBuilder<Clusters> clusters,
                  TableBuilder<ModuleClusters> modules);

 private:
  std::shared_ptr<ClusterWorkspace> workspace_;
};

}  // namespace pixreco::detail
