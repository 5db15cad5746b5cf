#include "Reconstruct.h"

#include <fmt/format.h>
#include <hwy/targets.h>

#include <algorithm>

#include <pixreco/CUDAUtilities/Stream.h>
#include <pixreco/conditions/IdealDetector.h>
#if PIXRECO_WITH_CUDA
#include <pixreco/RawToCluster/SiPixelRawToClusterGPUKernel.h>
#include <pixreco/RecHits/PixelRecHitGPUKernel.h>
#endif

namespace pixreco::test {
namespace {

Tables withHits(SiPixelRawToClusterCPU::Results clustered, const Geometry& geometry) {
  PixelRecHitCPU::Results hits = PixelRecHitCPU().makeHits(clustered.clusters, testBeamSpot, geometry);
  return {std::move(clustered), std::move(hits)};
}

/// Shared by all tests, so that what one event leaves in its working memory meets the next.
SiPixelRawToClusterCPU& hostAlgorithm() {
  static SiPixelRawToClusterCPU algorithm;
  return algorithm;
}

#if PIXRECO_WITH_CUDA
template <class T>
void copyInto(HostTable<T>& table, const PinnedTable<T>& pinned, cudaStream_t stream) {
  gpu::synchronize(stream);
  detail::copyRows(T::info, table.builder().resize(pinned.view().rows()).extent_, pinned.view().extent_);
}

template <class Start>
Tables onGpu(const Geometry& geometry, Start start) {
  const gpu::Stream stream;
  pixelgpudetails::SiPixelRawToClusterGPUKernel algorithm;
  start(algorithm, stream);
  const auto [digis, clusters] = algorithm.getResults();
  const SiPixelDigiErrorsCUDA errors = algorithm.getErrors();
  const TrackingRecHit2DGPU hits =
      pixelgpudetails::PixelRecHitGPUKernel().makeHitsAsync(digis, clusters, testBeamSpot, geometry, stream);
  const std::size_t modules = geometry.modules().size();
  const PinnedArray<std::uint32_t> starts(clusters.clusModuleStart(), modules, stream);
  const PinnedArray<std::uint32_t> counts(clusters.clusInModule(), modules, stream);
  gpu::synchronize(stream);

  Tables tables;
  tables.counts = {digis.nModules(), digis.nDigis(), clusters.nClusters()};
  for (std::size_t i = 0; i < modules; ++i) tables.modules.builder().append({starts[i], counts[i]});
  copyInto(tables.digis, digis.toHostAsync(stream), stream);
  copyInto(tables.errors, errors.toHostAsync(stream), stream);
  copyInto(tables.clusters, clusters.table().toHostAsync(stream), stream);
  copyInto(tables.hits, hits.hits.toHostAsync(stream), stream);
  copyInto(tables.layers, hits.layers.toHostAsync(stream), stream);
  copyInto(tables.bins, hits.bins.toHostAsync(stream), stream);
  copyInto(tables.order, hits.order.toHostAsync(stream), stream);
  return tables;
}
#else
template <class Start>
Tables onGpu(const Geometry&, Start) {
  throw std::logic_error("built without CUDA");
}
#endif

}  // namespace

const Detector& idealDetector() {
  static const auto* detector = new Detector{ideal::phase1Cabling(), ideal::phase1Gains(), ideal::phase1Geometry()};
  return *detector;
}

Geometry telescope(const std::vector<std::pair<std::uint32_t, std::uint32_t>>& sizes) {
  std::vector<ModuleGeometry> modules;
  for (const auto& [rows, columns] : sizes) {
    const auto index = static_cast<std::uint32_t>(modules.size());
    ModuleGeometry module{.detId = 1'000'000 - index,
                          .layer = static_cast<std::uint32_t>(index * 20 / sizes.size()),
                          .barrel = index % 2,
                          .x = {rows, 0.0025F, 0.001F, 0.002F},
                          .y = {columns, 0.01F},
                          .thickness = 0.015F,
                          .position = {1, -2, static_cast<float>(index % 50)},
                          .rotation = {{0.6F, 0.8F, 0}, {-0.8F, 0.6F, 0}, {0, 0, 1}}};
    module.deriveOrigin();
    modules.push_back(module);
  }
  return {Geometry::Sensors::Uniform, modules};
}

std::vector<std::uint64_t> fragmentOf(std::uint32_t fed, const std::vector<std::uint32_t>& words) {
  constexpr std::uint64_t headerMarker = 0x5ULL << 60;
  constexpr std::uint64_t trailerMarker = 0xAULL << 60;
  std::vector<std::uint64_t> fragment = {headerMarker | (fed << 8)};
  for (std::size_t i = 0; i < words.size(); i += 2) {
    const std::uint64_t low = words[i];
    const std::uint64_t high = i + 1 < words.size() ? words[i + 1] : 0;
    fragment.push_back(low | (high << 32));
  }
  const std::uint64_t lengthWithTrailer = fragment.size() + 1;
  fragment.push_back(trailerMarker | (lengthWithTrailer << 32));
  return fragment;
}

Feds pack(const Cabling& cabling, const std::vector<Pixels::Row>& pixels) {
  std::map<std::uint32_t, std::vector<std::uint32_t>> words;
  for (const Pixels::Row& pixel : pixels) {
    const Cabling::Word word = cabling.pack(pixel.module, pixel.row, pixel.col, pixel.adc).value();
    words[word.fed].push_back(word.bits);
  }
  Feds feds;
  for (const auto& [fed, payload] : words) feds[fed] = fragmentOf(fed, payload);
  return feds;
}

RawEvent rawEventOf(const Feds& feds) {
  RawEvent event;
  for (const auto& [fed, words] : feds) event.add(fed, std::as_bytes(std::span(words)));
  return event;
}

std::string bytesOf(const Feds& feds) {
  const auto word = [](std::uint32_t value) { return std::string(reinterpret_cast<const char*>(&value), 4); };
  std::string bytes = word(feds.size());
  for (const auto& [fed, words] : feds) {
    bytes += word(fed) + word(8 * words.size());
    bytes.append(reinterpret_cast<const char*>(words.data()), 8 * words.size());
  }
  return bytes;
}

Tables reconstruct(const std::string& backend, const Detector& detector, const RawEvent& event,
                   const SiPixelClusterThresholds& thresholds, const ClusterOptions& options) {
  if (backend == "cpu")
    return withHits(hostAlgorithm().makeClusters(thresholds, detector.cabling, detector.gains, event, options),
                    detector.geometry);
  return onGpu(detector.geometry, [&](auto& algorithm, cudaStream_t stream) {
    algorithm.makeClustersAsync(thresholds, detector.cabling, detector.gains, event, stream, options);
  });
}

Tables reconstruct(const std::string& backend, const Geometry& geometry, const std::vector<Pixels::Row>& pixels,
                   const SiPixelClusterThresholds& thresholds, const ClusterOptions& options) {
  HostTable<Pixels> table;
  for (const Pixels::Row& pixel : pixels) table.builder().append(pixel);
  const View<const Pixels> in = table.view();
  if (backend == "cpu") {
    return withHits(
        hostAlgorithm().makePhase2Clusters(thresholds, geometry, in.module(), in.row(), in.col(), in.adc(), options),
        geometry);
  }
  return onGpu(geometry, [&](auto& algorithm, cudaStream_t stream) {
    algorithm.makePhase2ClustersAsync(thresholds, geometry, in.module(), in.row(), in.col(), in.adc(), stream, options);
  });
}

void forEachVectorTarget(const std::string& backend, const std::function<void(const char* name)>& check) {
  if (backend != "cpu") {
    check("GPU");
    return;
  }
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    check(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(0);
  }
}

std::string difference(const AnyTable& got, const AnyTable& want) {
  if (got.rows() != want.rows()) return fmt::format("{} has {} rows, not {}", got.info().name, got.rows(), want.rows());
  std::string found;
  for (std::size_t column = 0; column < got.info().columns.size() && found.empty(); ++column) {
    const void* wanted = want.visit(column, [](auto values) -> const void* { return values.data(); });
    got.visit(column, [&](auto values) {
      const auto* expected = static_cast<decltype(values.data())>(wanted);
      for (std::size_t row = 0; row < values.size() && found.empty(); ++row) {
        if (std::ranges::equal(std::as_bytes(values.subspan(row, 1)), std::as_bytes(std::span(expected + row, 1))))
          continue;
        found = fmt::format("{}.{}[{}] is {}, not {}", got.info().name, got.info().columns[column].name, row,
                            +values[row], +expected[row]);
      }
    });
  }
  return found;
}

std::string difference(const Tables& got, const Tables& want) {
  return difference(HostTable<Counts>{got.counts}, HostTable<Counts>{want.counts}) + difference(got.digis, want.digis) +
         difference(got.errors, want.errors) + difference(got.clusters, want.clusters) +
         difference(got.modules, want.modules) + difference(got.hits, want.hits) + difference(got.layers, want.layers) +
         difference(got.bins, want.bins) + difference(got.order, want.order);
}

}  // namespace pixreco::test
