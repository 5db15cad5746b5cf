#pragma once

#include <fmt/format.h>

#include <pixreco/framework/Module.h>

#include "../src/cpu/Clusterizer.h"
#include "../src/cpu/PlainClusterizer.h"
#include "../src/cpu/Unpack.h"
#include "../src/gpu/Pipeline.h"
#include "Distance.h"
#include "Masks.h"

namespace pixreco {

/// What RawToCluster, DigiToCluster and Recluster share, which is all that comes after the calibrated digis.
struct ClusterModule : Module {
  ClusterModule(const SiPixelClusterThresholds& era, bool removesDuplicates)
      : defaults(era), duplicatesByDefault(removesDuplicates) {}

  const SiPixelClusterThresholds defaults;
  const bool duplicatesByDefault;

  Output<Digis> digis{this, "digis", "A row for each input word or pixel, with its cluster", {.title = "digis"}};
  Output<Clusters> clusters{this, "clusters", "Clusters that pass the charge cut", {.title = "clusters"}};
  Output<FedErrors> errors{this, "errors", "What was wrong with the input", {"type", "FED errors by type"}};
  Output<ModuleClusters> modules{this, "modules", "Where each module's clusters begin"};
  Output<Counts> counts{this, "counts", "Numbers of modules, digis and clusters"};
  Output<std::uint32_t> rejected{this, "rejected", "Number of clusters that fail the charge cut", {.column = "value"}};

  Parameter<std::int32_t> layer1{this, "clusterThreshold_layer1", defaults.layer1,
                                 "Charge cut in layer index 0, in electrons", between(0, 2e9)};
  Parameter<std::int32_t> otherLayers{this, "clusterThreshold_otherLayers", defaults.otherLayers,
                                      "Charge cut elsewhere, in electrons", between(0, 2e9)};
  Parameter<bool> keepAtThreshold{this, "keepAtThreshold", defaults.keepAtThreshold,
                                  "Keep a cluster whose charge equals the cut"};
  Parameter<std::int32_t> pixelThreshold{this, "pixelThreshold", 0, "Least charge of a pixel, in electrons",
                                         between(0, 65535)};
  Parameter<std::int32_t> seedThreshold{this, "seedThreshold", 0,
                                        "Least charge of a cluster's highest pixel, in electrons", between(0, 65535)};
  Parameter<Distance> distance{this, "distance", {}, "Join pixels that are up to so many rows and columns apart"};
  Parameter<bool> removeDuplicates{this, "removeDuplicates", duplicatesByDefault,
                                   "Remove every copy of a pixel that occurs twice; otherwise each adds its charge"};
  Parameter<bool> morphing{this, "morphing", false,
                           "Heal clusters that lost pixels have broken, in the morphing region"};
  Parameter<std::vector<NoisyPixel>> noisyPixels{
      this, "noisyPixels", {}, "Pixels to remove, each as {module, row, col}"};
  Parameter<std::optional<std::string>> noisyPixelsFile{
      this, "noisyPixelsFile", {}, "CSV file of more, with those columns, in the data folder"};

  Scratch<detail::HostClusterizer> clusterizer{this};
  Scratch<detail::PlainClusterizer> plainClusterizer{this};

  detail::ModuleThresholds pixelCuts() const { return {.pixel = *pixelThreshold, .seed = *seedThreshold}; }

  detail::ClusterRules rules() const {
    return {.rowDistance = distance->rows, .columnDistance = distance->cols, .everywhere = pixelCuts()};
  }

  SiPixelClusterThresholds cuts() const {
    return {.layer1 = *layer1, .otherLayers = *otherLayers, .keepAtThreshold = *keepAtThreshold};
  }

  /// With the right calibration, only a few percent of the clusters fail the cut.
  void endJob(Summary& summary) override {
    const double failed = summary.sum("rejected");
    const auto passed = static_cast<double>(summary.rows("clusters"));
    if (failed <= passed) return;
    summary.warn(fmt::format(
        "{:.0f} % of the clusters fail the charge cut. Check that the calibration and the cuts are those of the data, "
        "such as phase1 for Run 2 and run3 for Run 3",
        100 * failed / (failed + passed)));
  }

  static bool prefersVectorCode(const detail::ClusterSettings& settings, std::uint32_t digisInEvent) {
    return settings.rules.areDefault() && !detail::isSmallEvent(digisInEvent, settings.modules);
  }

  /// Clusters the digis that the module has made.
  void clusterize(Event& event, const detail::ClusterSettings& settings) const {
    const View<Digis> calibrated = event.make(digis).view();
    detail::EventCounts found{};
    if (prefersVectorCode(settings, calibrated.rows())) {
      found = event[clusterizer].run(settings, calibrated, event.make(clusters), event.make(modules));
    } else {
      found = event[plainClusterizer].run(settings, calibrated, event.make(clusters));
      if (modules.consumed())
        detail::listModules(event.make(clusters).view(), event.make(modules).resize(settings.modules));
    }
    event.make(counts).append(found.counts);
    event.put(rejected, found.rejected);
  }

#if PIXRECO_WITH_CUDA
  // The sizes of these tables are first guesses. The framework runs the batch again if one is too small.

  BatchView<FedErrors> makeErrors(Batch& batch) const {
    constexpr std::uint64_t errorsPerEvent = 1024;
    return batch.makeGrowing(errors, errorsPerEvent * batch.events());
  }

  void clusterize(Batch& batch, const detail::ClusterSettings& settings, BatchView<Digis> calibrated,
                  detail::PerModule pixelsInModule) const {
    constexpr double digisPerCluster = 3.5;
    const auto expectedClusters = static_cast<std::uint64_t>(calibrated.capacity() / digisPerCluster);
    const detail::ClusterTables tables{.digis = calibrated,
                                       .clusters = batch.makeGrowing(clusters, expectedClusters),
                                       .modules = batch.makePerEvent(modules, settings.modules),
                                       .counts = batch.makePerEvent(counts),
                                       .rejected = batch.makePerEvent(rejected)};
    clusterizeAsync(settings, pixelsInModule, tables, {batch.stream(), batch.arena()});
  }
#endif
};

}  // namespace pixreco
