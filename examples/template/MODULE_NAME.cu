#include <pixreco/DataFormats/Hits.h>
#include <pixreco/framework/Module.h>
#ifdef __CUDACC__
#include <pixreco/framework/Kernels.cuh>
#endif

#include "MODULE_NAMETable.h"

// In this namespace, pixreco's names need no prefix, and yours do not clash with them.
namespace pixreco::user {

struct MODULE_NAME : Module {
  Input<Hits> hits{this, "hits", "Hits to choose from"};
  Parameter<std::uint32_t> minCharge{this, "minCharge", 50000, "Threshold in electrons"};
  Output<MODULE_NAMETable> chosen{this, "chosen", "Hits at or above the threshold"};

  void produce(Event& event) const {
    const View<const Hits> all = event[hits];
    for (std::uint32_t i = 0; i < all.rows(); ++i) {
      if (all.charge(i) >= *minCharge) event.make(chosen).append(all[i]);
    }
  }

#ifdef __CUDACC__
  void produce(Batch& batch) const {
    const BatchView<const Hits> all = batch[hits];
    // A kernel cannot use the module's members, so it gets a copy.
    const std::uint32_t threshold = *minCharge;
    emitRows(batch, chosen, all, [=] __device__(std::uint32_t event, std::uint32_t i, auto emit) {
      if (all[event].charge(i) >= threshold) emit(all[event][i]);
    });
  }
#endif
};
PIXRECO_MODULE(MODULE_NAME, "Keeps hits with a large charge");

}  // namespace pixreco::user
