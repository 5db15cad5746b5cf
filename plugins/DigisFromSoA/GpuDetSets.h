#pragma once

#include <pixreco/DataFormats/algorithm/DeviceWorkspace.h>

#include "ClusteredDigis.h"

namespace pixreco::detSets {

struct ClusteredBatch {
  PIXRECO_INLINE ClusteredDigis operator[](std::uint32_t event) const {
    return {digis[event], clusters[event], modules[event]};
  }

  BatchView<const Digis> digis;
  BatchView<const Clusters> clusters;
  BatchView<const ModuleClusters> modules;
};

/// Enqueues the kernels that sort a batch's digis and clusters by detector, and that lay the outputs out. If an event's
/// tables do not belong together, they raise `mismatch` and give that event no rows.
void sortAsync(DeviceWorkspace& work, const ClusteredBatch& input, const Outputs<BatchView>& output,
               gpu::ErrorFlag mismatch);

}  // namespace pixreco::detSets
