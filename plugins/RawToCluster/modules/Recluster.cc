#include <unordered_map>

#include "GeometryClusterModule.h"

namespace pixreco {

struct Recluster : GeometryClusterModule {
  Recluster() : GeometryClusterModule({}, true) {}

  using ModuleOfDetId = std::unordered_map<std::uint32_t, std::uint16_t>;

  Input<Digis> calibrated{this, "digis", "Digis of an earlier job, with their charges"};

  Condition<ModuleOfDetId> moduleOf{this, [this](const Conditions& known) {
                                      ModuleOfDetId indices;
                                      for (const ModuleGeometry& module : known[geometry].modules().host())
                                        indices.emplace(module.detId, indices.size());
                                      return indices;
                                    }};

  void produce(Event& event) const {
    const detail::Phase2Settings settings(cuts(), event[geometry], event[options], Memory::Host);
    const View<const Digis> earlier = event[calibrated];
    const View<Digis> rows = event.make(digis).resize(earlier.rows());
    for (std::uint32_t i = 0; i < rows.rows(); ++i) {
      Digis::Row digi = earlier[i];
      digi.clus = gpuClustering::invalidClusterId;
      // What a cut or the check for duplicates removed has kept its charge, and comes back.
      if (digi.moduleInd != gpuClustering::invalidModuleId || digi.adc > 0) digi.moduleInd = placeOf(digi, event);
      if (settings.noisy.contains(digi.moduleInd, digi.xx, digi.yy)) {
        digi.moduleInd = gpuClustering::invalidModuleId;
        digi.adc = 0;
      }
      rows.set(i, digi);
    }
    clusterize(event, settings.clustering);
  }

  std::uint16_t placeOf(const Digis::Row& digi, const Event& event) const {
    const auto found = event[moduleOf].find(digi.rawIdArr);
    const Mirrored<ModuleShape>& shapes = event[geometry].shapes();
    if (found == event[moduleOf].end() || digi.xx >= shapes[found->second].rows ||
        digi.yy >= shapes[found->second].columns) {
      throw std::runtime_error(
          fmt::format("the geometry has no row {}, column {} in detector {}; the digis are of another", digi.xx,
                      digi.yy, digi.rawIdArr));
    }
    return found->second;
  }
};
PIXRECO_MODULE(Recluster, "Clusters stored digis again, with other cuts, masks or morphing");

}  // namespace pixreco
