#include <pixreco/DataFormats/Hits.h>
#include <pixreco/framework/Module.h>

using namespace pixreco;

struct BrightHits : Module {
  Input<Hits> hits{this, "hits", "Hits to count"};
  Parameter<std::uint32_t> minCharge{this, "minCharge", 50000, "Threshold in electrons"};
  Output<int> count{this, "count", "Hits at or above the threshold"};

  void produce(Event& event) const {
    int bright = 0;
    for (const std::uint32_t charge : event[hits].charge()) {
      if (charge >= *minCharge) ++bright;
    }
    event.put(count, bright);
  }
};
PIXRECO_MODULE(BrightHits, "Counts hits with a large charge");
