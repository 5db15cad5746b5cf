#include "PlainClusterizer.h"

#include <algorithm>
#include <numeric>

#include "../Morphing.h"
#include "Trees.h"

namespace pixreco::detail {

using namespace gpuClustering;

EventCounts PlainClusterizer::run(const ClusterSettings& settings, const View<Digis>& digis,
                                  TableBuilder<Clusters> clusters) {
  const ClusterRules& rules = settings.rules;
  sortPixels(digis, settings.modules);
  const std::uint32_t earlierClusters = clusters.rows();
  std::uint32_t modulesWithPixels = 0;
  std::uint32_t rejected = 0;
  auto first = pixels_.cbegin();
  while (first != pixels_.cend()) {
    const std::uint32_t module = first->module;
    const auto end = std::find_if(first, pixels_.cend(), [&](const Pixel& pixel) { return pixel.module != module; });
    const ModuleThresholds thresholds = rules.thresholdsOf(module);

    selectPixels({first, end}, settings.removeDuplicates, thresholds.pixel, digis);
    joinNeighbours(rules.rowDistance, rules.columnDistance);
    if (settings.morphing != nullptr && settings.morphing[module] != 0) joinOverBridges(settings.shapes[module]);
    sumClusters(thresholds.seed, digis);
    rejected += cutAndStore(module, settings.leastCharge(module), clusters);
    markDigis(digis);

    ++modulesWithPixels;
    first = end;
  }
  return {.counts = {modulesWithPixels, digis.rows(), clusters.rows() - earlierClusters}, .rejected = rejected};
}

/// Fills pixels_, in the order of module, column and row.
void PlainClusterizer::sortPixels(const View<Digis>& digis, std::uint32_t modules) {
  pixels_.clear();
  for (std::uint32_t i = 0; i < digis.rows(); ++i) {
    if (digis.moduleInd(i) != invalidModuleId) pixels_.push_back({digis.moduleInd(i), keyOf({digis.pdigi(i)}), i});
  }
  constexpr std::size_t fewPixels = 16;
  if (pixels_.size() < modules + fewPixels) {
    std::ranges::sort(pixels_, {}, [](const Pixel& pixel) { return (std::int64_t{pixel.module} << 32) + pixel.key; });
    return;
  }

  // With so many pixels, it pays to group them by counting and then to sort each module alone.
  nextOfModule_.assign(modules + 1, 0);
  for (const Pixel& pixel : pixels_) ++nextOfModule_[pixel.module + 1];
  std::partial_sum(nextOfModule_.begin(), nextOfModule_.end(), nextOfModule_.begin());
  grouped_.resize(pixels_.size());
  for (const Pixel& pixel : pixels_) {
    grouped_[nextOfModule_[pixel.module]] = pixel;
    ++nextOfModule_[pixel.module];
  }
  pixels_.swap(grouped_);
  std::uint32_t begin = 0;
  for (const std::uint32_t end : nextOfModule_) {
    std::ranges::sort(pixels_.begin() + begin, pixels_.begin() + end, {}, &Pixel::key);
    begin = end;
  }
}

/// Fills keys_ and digis_ with the pixels that take part, and removes the digis of the others.
void PlainClusterizer::selectPixels(std::span<const Pixel> ofModule, bool removeDuplicates, int threshold,
                                    const View<Digis>& digis) {
  keys_.clear();
  digis_.clear();
  for (std::size_t i = 0; i < ofModule.size(); ++i) {
    const Pixel& pixel = ofModule[i];
    const bool equalsPrevious = i > 0 && ofModule[i - 1].key == pixel.key;
    const bool equalsNext = i + 1 < ofModule.size() && ofModule[i + 1].key == pixel.key;
    const bool isRemovedCopy = removeDuplicates && (equalsPrevious || equalsNext);
    if (isRemovedCopy || digis.adc(pixel.digi) < threshold) {
      digis.moduleInd(pixel.digi) = invalidModuleId;
    } else {
      keys_.push_back(pixel.key);
      digis_.push_back(pixel.digi);
    }
  }
}

void PlainClusterizer::joinNeighbours(int rowDistance, int columnDistance) {
  const auto count = static_cast<std::uint32_t>(keys_.size());
  const SortedPixels pixels{.keys = keys_.data(), .begin = 0, .end = count, .removeDuplicates = false};
  parents_.resize(count);
  for (std::uint32_t i = 0; i < count; ++i) {
    parents_[i] = i;
    pixels.forEachLinkWithin(rowDistance, columnDistance, i, [&](std::uint32_t j) { join(parents_.data(), i, j); });
  }
}

void PlainClusterizer::joinOverBridges(ModuleShape shape) {
  const SortedPixels pixels{keys_.data(), 0, static_cast<std::uint32_t>(keys_.size()), /*removeDuplicates=*/false};
  std::uint32_t* parents = parents_.data();
  for (std::uint32_t i = 0; i < pixels.end; ++i) {
    const auto isForeign = [&](std::uint32_t j) { return rootOf(parents, j) != rootOf(parents, i); };
    forEachBridged(pixels, i, shape, isForeign, [&](std::uint32_t j) { join(parents, i, j); });
  }
}

/// Fills candidates_, and replaces each pixel's parent by its place there.
void PlainClusterizer::sumClusters(int seedThreshold, const View<Digis>& digis) {
  candidates_.clear();
  for (std::uint32_t i = 0; i < keys_.size(); ++i) {
    const std::uint32_t parent = parents_[i];
    if (parent == i) {
      parents_[i] = candidates_.size();
      candidates_.emplace_back();
    } else {
      parents_[i] = parents_[parent];  // The parent came earlier, so this is its place already.
    }
    Candidate& cluster = candidates_[parents_[i]];
    const int charge = digis.adc(digis_[i]);
    cluster.sums.add(keys_[i], charge);
    if (charge >= seedThreshold) cluster.hasSeed = true;
  }
}

/// Returns the number of clusters that have a seed but fail the charge cut.
std::uint32_t PlainClusterizer::cutAndStore(std::uint32_t module, std::int64_t leastCharge,
                                            TableBuilder<Clusters> clusters) {
  std::int32_t kept = 0;
  std::uint32_t rejected = 0;
  for (Candidate& cluster : candidates_) {
    if (!cluster.hasSeed) continue;
    if (clusterChargeCut(cluster.sums.charge, leastCharge)) {
      clusters.append(cluster.sums.row(module));
      cluster.number = kept;
      ++kept;
    } else {
      ++rejected;
    }
  }
  return rejected;
}

void PlainClusterizer::markDigis(const View<Digis>& digis) const {
  for (std::size_t i = 0; i < digis_.size(); ++i) {
    const std::int32_t number = candidates_[parents_[i]].number;
    digis.clus(digis_[i]) = number;
    if (number == invalidClusterId) digis.moduleInd(digis_[i]) = invalidModuleId;
  }
}

void listModules(View<const Clusters> clusters, View<ModuleClusters> modules) {
  const std::span<std::uint32_t> counts = modules.clusInModule();
  std::ranges::fill(counts, 0);
  for (const std::uint16_t module : clusters.detectorIndex()) ++counts[module];
  std::exclusive_scan(counts.begin(), counts.end(), modules.clusModuleStart().begin(), 0U);
}

}  // namespace pixreco::detail
