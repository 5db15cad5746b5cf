#include <cmath>

#include <pixreco/DataFormats/IndexedHits.h>
#include <pixreco/framework/JointInput.h>
#include <pixreco/framework/Module.h>

using namespace pixreco;

struct CloseHits : Module {
  JointInput<IndexedHits> hits{this, "hits", "The hits, with their index"};
  Parameter<std::uint16_t> window{this, "window", 100, "Largest difference in iphi"};
  Parameter<float> maxDz{this, "maxDz", 0.1F, "Largest distance in z, in cm"};
  Output<int> pairs{this, "pairs", "Pairs of hits that are so close in one layer"};

  void produce(Event& event) const {
    const IndexedHits all = event[hits];
    int count = 0;
    for (std::uint32_t hit = 0; hit < all.hits.rows(); ++hit) {
      const std::uint32_t layer = all.index.layerOf(hit);
      all.index.forEachNear(all.hits, layer, all.hits.iphi(hit), *window, [&](std::uint32_t other) {
        const float dz = all.hits.zGlobal(other) - all.hits.zGlobal(hit);
        if (other > hit && std::abs(dz) <= *maxDz) ++count;
      });
    }
    event.put(pairs, count);
  }
};
PIXRECO_MODULE(CloseHits, "Counts the pairs of hits that lie close together");
