// A producer that runs on the host or on the GPU. It makes a table of its own, whose size is not known beforehand.
#include <pixreco/DataFormats/IndexedHits.h>
#include <pixreco/framework/JointInput.h>
#include <pixreco/framework/Module.h>
#ifdef __CUDACC__
#include <pixreco/framework/Kernels.cuh>
#endif

#include "Pairs.h"

using namespace pixreco;

struct PairFinder {
  std::uint32_t layers;
  std::uint16_t window;
  float maxZ0;

  /// Emits the pairs of one hit with those of the next layer.
  template <class Emit>
  PIXRECO_HOST_DEVICE void operator()(View<const Hits> hits, AzimuthIndex index, std::uint32_t inner, Emit emit) const {
    const std::uint32_t next = index.layerOf(inner) + 1;
    if (next >= layers || next >= index.layers()) return;
    index.forEachNear(hits, next, hits.iphi(inner), window, [&](std::uint32_t outer) {
      // The straight line through both hits, in the plane of r and z, meets the beam at z0.
      const float slope = (hits.zGlobal(outer) - hits.zGlobal(inner)) / (hits.rGlobal(outer) - hits.rGlobal(inner));
      const float z0 = hits.zGlobal(inner) - slope * hits.rGlobal(inner);
      if (-maxZ0 < z0 && z0 < maxZ0) emit(Pairs::Row{inner, outer, z0});
    });
  }
};

struct HitPairs : Module {
  JointInput<IndexedHits> hits{this, "hits", "The hits to pair, with their index"};
  Parameter<std::uint32_t> layers{this, "layers", 4, "Pair hits in this many layers, from the innermost"};
  Parameter<std::uint16_t> window{this, "window", 100, "Largest difference in iphi"};
  Parameter<float> maxZ0{this, "maxZ0", 12, "Half-length of the luminous region, in cm"};
  Output<Pairs> pairs{this, "pairs", "Pairs of hits in adjacent layers"};

  void produce(Event& event) const {
    const PairFinder find{*layers, *window, *maxZ0};
    const TableBuilder<Pairs> found = event.make(pairs);
    const IndexedHits all = event[hits];
    for (std::uint32_t hit = 0; hit < all.hits.rows(); ++hit) {
      find(all.hits, all.index, hit, [&](const Pairs::Row& pair) { found.append(pair); });
    }
  }

#ifdef __CUDACC__
  void produce(Batch& batch) const {
    const PairFinder find{*layers, *window, *maxZ0};
    const auto allHits = batch[hits.part<Hits>()];
    const auto allBins = batch[hits.part<AzimuthBins>()];
    const auto allOrder = batch[hits.part<AzimuthOrder>()];
    emitRows(batch, pairs, allHits, [=] __device__(std::uint32_t event, std::uint32_t hit, auto emit) {
      find(allHits[event], {allBins[event], allOrder[event]}, hit, emit);
    });
  }
#endif
};
PIXRECO_MODULE(HitPairs, "Pairs hits in adjacent layers that point to the luminous region");
