#include "PlainClusterizer.h"

#include <algorithm>
#include <numeric>

#include "../Morphing.h"
#include "Trees.h"

namespace pixreco::detail {

using namespace gpuClustering;

EventCounts PlainClusterizer::run(const ClusterSettings& settings, const View<Digis>& digis,
                                  TableBuilder<Clusters> clusters) {
  const std::uint32_t firstDigis[] = {0, digis.rows()};
  return run(settings, digis, firstDigis, clusters).front();
}

std::span<const EventCounts> PlainClusterizer::run(const ClusterSettings& settings, const View<Digis>& digis,
                                                   std::span<const std::uint32_t> firstDigis,
                                                   TableBuilder<Clusters> clusters) {
  counts_.assign(firstDigis.size() - 1, {});
  listPixels(digis, firstDigis);
  sortEvents(settings.modules);
  countModules();
  if (settings.removeDuplicates) removeCopies(digis);
  if (settings.rules.hasThresholds()) removeWeakPixels(settings.rules, digis);
  joinNeighbours(settings.rules.rowDistance, settings.rules.columnDistance);
  if (settings.morphing != nullptr) joinOverBridges(settings);
  sumClusters(settings.rules, digis);
  cutAndStore(settings, clusters);
  markDigis(digis);
  return counts_;
}

/// Fills pixels_, as yet in the order of the digis.
void PlainClusterizer::listPixels(const View<Digis>& digis, std::span<const std::uint32_t> firstDigis) {
  eventsEnded_.assign(digis.rows() + 1, 0);
  for (std::size_t event = 0; event < counts_.size(); ++event) {
    counts_[event].counts.nDigis = firstDigis[event + 1] - firstDigis[event];
    ++eventsEnded_[firstDigis[event + 1]];
  }

  pixels_.clear();
  std::uint32_t event = 0;
  for (std::uint32_t i = 0; i < digis.rows(); ++i) {
    event += eventsEnded_[i];
    const std::uint32_t module = digis.moduleInd(i);
    if (module != invalidModuleId) pixels_.push_back({{event, module}, keyOf({digis.pdigi(i)}), i});
  }
}

/// Many small events are in order already, so only those with a pixel out of place are sorted.
void PlainClusterizer::sortEvents(std::uint32_t modules) {
  std::size_t begin = 0;
  for (std::size_t i = 1; i < pixels_.size(); ++i) {
    const std::uint32_t event = pixels_[i].group.event;
    const bool isSameEvent = event == pixels_[i - 1].group.event;
    if (!isSameEvent) begin = i;
    const bool isOutOfPlace = isSameEvent && pixels_[i].order() < pixels_[i - 1].order();
    if (!isOutOfPlace) continue;

    while (i + 1 < pixels_.size() && pixels_[i + 1].group.event == event) ++i;
    sortEvent(std::span(pixels_).subspan(begin, i + 1 - begin), modules);
  }
}

void PlainClusterizer::sortEvent(std::span<Pixel> pixels, std::uint32_t modules) {
  constexpr std::size_t fewPixels = 16;
  if (pixels.size() < modules + fewPixels) {
    std::ranges::sort(pixels, {}, &Pixel::order);
    return;
  }

  // With so many pixels, it pays to group them by counting and then to sort each module alone.
  nextOfModule_.assign(modules + 1, 0);
  for (const Pixel& pixel : pixels) ++nextOfModule_[pixel.group.module + 1];
  std::partial_sum(nextOfModule_.begin(), nextOfModule_.end(), nextOfModule_.begin());
  grouped_.assign(pixels.begin(), pixels.end());
  for (const Pixel& pixel : grouped_) {
    pixels[nextOfModule_[pixel.group.module]] = pixel;
    ++nextOfModule_[pixel.group.module];
  }
  std::uint32_t begin = 0;
  for (const std::uint32_t end : nextOfModule_) {
    std::ranges::sort(pixels.subspan(begin, end - begin), {}, &Pixel::key);
    begin = end;
  }
}

void PlainClusterizer::countModules() {
  for (std::size_t i = 0; i < pixels_.size(); ++i) {
    const bool beginsGroup = i == 0 || pixels_[i - 1].group != pixels_[i].group;
    counts_[pixels_[i].group.event].counts.nModules += beginsGroup ? 1 : 0;
  }
}

/// No copy of a repeated pixel stays.
void PlainClusterizer::removeCopies(const View<Digis>& digis) {
  for (std::size_t i = 1; i < pixels_.size(); ++i) {
    const Pixel& previous = pixels_[i - 1];
    if (previous.key != pixels_[i].key || previous.group != pixels_[i].group) continue;
    digis.moduleInd(previous.digi) = invalidModuleId;
    digis.moduleInd(pixels_[i].digi) = invalidModuleId;
  }
  dropRemovedPixels(digis);
}

void PlainClusterizer::removeWeakPixels(const ClusterRules& rules, const View<Digis>& digis) {
  for (const Pixel& pixel : pixels_) {
    const bool isWeak = digis.adc(pixel.digi) < rules.thresholdsOf(pixel.group.module).pixel;
    if (isWeak) digis.moduleInd(pixel.digi) = invalidModuleId;
  }
  dropRemovedPixels(digis);
}

void PlainClusterizer::dropRemovedPixels(const View<Digis>& digis) {
  std::erase_if(pixels_, [&](const Pixel& pixel) { return digis.moduleInd(pixel.digi) == invalidModuleId; });
}

/// Fills keys_ and parents_.
void PlainClusterizer::joinNeighbours(int rowDistance, int columnDistance) {
  const auto count = static_cast<std::uint32_t>(pixels_.size());
  keys_.resize(count);
  std::ranges::transform(pixels_, keys_.begin(), &Pixel::key);
  parents_.resize(count);
  std::iota(parents_.begin(), parents_.end(), 0);
  // The search looks only back, so it needs to know only where the group begins.
  SortedPixels group{.keys = keys_.data(), .begin = 0, .end = count, .removeDuplicates = false};
  for (std::uint32_t i = 1; i < count; ++i) {
    if (pixels_[i].group != pixels_[i - 1].group) {
      group.begin = i;
      continue;
    }
    group.forEachLinkWithin(rowDistance, columnDistance, i, [&](std::uint32_t j) { join(parents_.data(), i, j); });
  }
}

void PlainClusterizer::joinOverBridges(const ClusterSettings& settings) {
  std::uint32_t* parents = parents_.data();
  SortedPixels group{.keys = keys_.data(), .begin = 0, .end = 0, .removeDuplicates = false};
  while (group.end < pixels_.size()) {
    group.begin = group.end;
    const Group current = pixels_[group.begin].group;
    while (group.end < pixels_.size() && pixels_[group.end].group == current) ++group.end;
    if (settings.morphing[current.module] == 0) continue;

    for (std::uint32_t i = group.begin; i < group.end; ++i) {
      const auto isForeign = [&](std::uint32_t j) { return rootOf(parents, j) != rootOf(parents, i); };
      forEachBridged(group, i, settings.shapes[current.module], isForeign,
                     [&](std::uint32_t j) { join(parents, i, j); });
    }
  }
}

/// Fills candidates_, and replaces each pixel's parent by its place there.
void PlainClusterizer::sumClusters(const ClusterRules& rules, const View<Digis>& digis) {
  candidates_.clear();
  for (std::uint32_t i = 0; i < pixels_.size(); ++i) {
    const Pixel& pixel = pixels_[i];
    const std::uint32_t parent = parents_[i];
    if (parent == i) {
      parents_[i] = candidates_.size();
      candidates_.push_back({pixel.group});
    } else {
      parents_[i] = parents_[parent];  // The parent came earlier, so this is its place already.
    }
    Candidate& cluster = candidates_[parents_[i]];
    const int charge = digis.adc(pixel.digi);
    cluster.sums.add(pixel.key, charge);
    if (charge >= rules.thresholdsOf(pixel.group.module).seed) cluster.hasSeed = true;
  }
}

void PlainClusterizer::cutAndStore(const ClusterSettings& settings, TableBuilder<Clusters> clusters) {
  std::int32_t keptInGroup = 0;
  for (std::size_t i = 0; i < candidates_.size(); ++i) {
    Candidate& cluster = candidates_[i];
    if (i > 0 && candidates_[i - 1].group != cluster.group) keptInGroup = 0;
    if (!cluster.hasSeed) continue;

    EventCounts& ofEvent = counts_[cluster.group.event];
    if (clusterChargeCut(cluster.sums.charge, settings.leastCharge(cluster.group.module))) {
      clusters.append(cluster.sums.row(cluster.group.module));
      cluster.number = keptInGroup;
      ++keptInGroup;
      ++ofEvent.counts.nClusters;
    } else {
      ++ofEvent.rejected;
    }
  }
}

void PlainClusterizer::markDigis(const View<Digis>& digis) const {
  for (std::size_t i = 0; i < pixels_.size(); ++i) {
    const std::int32_t number = candidates_[parents_[i]].number;
    digis.clus(pixels_[i].digi) = number;
    if (number == invalidClusterId) digis.moduleInd(pixels_[i].digi) = invalidModuleId;
  }
}

void listModules(View<const Clusters> clusters, View<ModuleClusters> modules) {
  const std::span<std::uint32_t> counts = modules.clusInModule();
  std::ranges::fill(counts, 0);
  for (const std::uint16_t module : clusters.detectorIndex()) ++counts[module];
  std::exclusive_scan(counts.begin(), counts.end(), modules.clusModuleStart().begin(), 0U);
}

}  // namespace pixreco::detail
