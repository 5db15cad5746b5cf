#include <pixreco/DataFormats/Hits.h>
#include <pixreco/framework/Module.h>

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
      if (all.charge(i) >= *minCharge) event.make(chosen).append({.hit = i, .charge = all.charge(i)});
    }
  }
};
PIXRECO_MODULE(MODULE_NAME, "Keeps hits with a large charge");

}  // namespace pixreco::user
