#pragma once

#include <pixreco/framework/Module.h>

#include "../src/cpu/Clusterizer.h"
#include "../src/cpu/Unpack.h"
#include "../src/gpu/Pipeline.h"
#include "Masks.h"

namespace pixreco {

/// What RawToCluster and DigiToCluster share: all that comes after the calibrated digis.
struct ClusterModule : Module {
  ClusterModule(const SiPixelClusterThresholds& era, bool removesDuplicates)
      : defaults(era), duplicatesByDefault(removesDuplicates) {}

  const SiPixelClusterThresholds defaults;
  const bool duplicatesByDefault;

  Output<Clusters> clusters{this, "clusters", "Clusters that pass the charge cut"};
  Output<Digis> digis{this, "digis", "A row for each input word or pixel, with its cluster"};
  Output<FedErrors> errors{this, "errors", "What was wrong with the input", {"type", "FED errors by type"}};
  Output<ModuleClusters> modules{this, "modules", "Where each module's clusters begin"};
  Output<Counts> counts{this, "counts", "Numbers of modules, digis and clusters"};

  Parameter<std::int32_t> layer1{this, "clusterThreshold_layer1", defaults.layer1,
                                 "Charge cut in layer index 0, in electrons", between(0, 2e9)};
  Parameter<std::int32_t> otherLayers{this, "clusterThreshold_otherLayers", defaults.otherLayers,
                                      "Charge cut elsewhere, in electrons", between(0, 2e9)};
  Parameter<bool> keepAtThreshold{this, "keepAtThreshold", defaults.keepAtThreshold,
                                  "Keep a cluster whose charge equals the cut"};
  Parameter<bool> removeDuplicates{this, "removeDuplicates", duplicatesByDefault,
                                   "Remove every copy of a pixel that occurs twice; otherwise each adds its charge"};
  Parameter<bool> morphing{this, "morphing", false,
                           "Heal clusters that lost pixels have broken, in the morphing region"};
  Parameter<std::vector<NoisyPixel>> noisyPixels{
      this, "noisyPixels", {}, "Pixels to remove, each as {module, row, col}"};
  Parameter<std::optional<std::string>> noisyPixelsFile{
      this, "noisyPixelsFile", {}, "CSV file of more, with those columns, in the data folder"};

  Scratch<detail::HostClusterizer> clusterizer{this};

  SiPixelClusterThresholds cuts() const {
    return {.layer1 = *layer1, .otherLayers = *otherLayers, .keepAtThreshold = *keepAtThreshold};
  }

  void clusterize(Event& event, const detail::ClusterSettings& settings) const {
    event.make(counts).append(
        event[clusterizer].run(settings, event.make(digis).view(), event.make(clusters), event.make(modules)));
  }

#if PIXRECO_WITH_CUDA
  static constexpr std::uint32_t expectedErrors = 1024;  // an event

  void clusterize(Batch& batch, const detail::ClusterSettings& settings, BatchView<Digis> calibrated,
                  detail::PerModule pixelsInModule) const {
    const detail::ClusterTables tables{calibrated, batch.makeGrowing(clusters, calibrated.capacity() * 2ULL / 7),
                                       batch.makePerEvent(modules, settings.modules), batch.makePerEvent(counts)};
    clusterizeAsync(settings, pixelsInModule, tables, {batch.stream(), batch.arena()});
  }
#endif
};

}  // namespace pixreco
