#include <pixreco/RawToCluster/SiPixelRawToClusterCPU.h>

#include "../PixelColumns.h"
#include "Clusterizer.h"
#include "Unpack.h"

namespace pixreco {
namespace {

/// Fills in the rest of the results, whose digis are calibrated already.
void clusterDigis(detail::HostClusterizer& clusterizer, const detail::ClusterSettings& settings,
                  SiPixelRawToClusterCPU::Results& out) {
  const View<Digis> digis = out.digis.builder().view();
  out.counts = clusterizer.run(settings, digis, out.clusters.builder(), out.modules.builder()).counts;
}

}  // namespace

SiPixelRawToClusterCPU::SiPixelRawToClusterCPU() : clusterizer_(std::make_unique<detail::HostClusterizer>()) {}
SiPixelRawToClusterCPU::SiPixelRawToClusterCPU(SiPixelRawToClusterCPU&&) noexcept = default;
SiPixelRawToClusterCPU& SiPixelRawToClusterCPU::operator=(SiPixelRawToClusterCPU&&) noexcept = default;
SiPixelRawToClusterCPU::~SiPixelRawToClusterCPU() = default;

SiPixelRawToClusterCPU::Results SiPixelRawToClusterCPU::makeClusters(const SiPixelClusterThresholds& thresholds,
                                                                     const Cabling& cabling, const Gains& gains,
                                                                     const RawEvent& event,
                                                                     const ClusterOptions& options) {
  const detail::Phase1Settings settings(thresholds, cabling, gains, options, Memory::Host);
  Results out;
  unpack(settings, event.fragments(), event.bytes(), std::nullopt, out.digis.builder(), out.errors.builder());
  clusterDigis(*clusterizer_, settings.clustering, out);
  return out;
}

SiPixelRawToClusterCPU::Results SiPixelRawToClusterCPU::makePhase2Clusters(
    const SiPixelClusterThresholds& thresholds, const Geometry& geometry, std::span<const std::uint16_t> modules,
    std::span<const std::uint16_t> rows, std::span<const std::uint16_t> columns, std::span<const std::uint16_t> adc,
    const ClusterOptions& options) {
  const detail::Phase2Settings settings(thresholds, geometry, options, Memory::Host);
  Results out;
  const HostTable<Pixels> pixels = detail::tableOfPixels(modules, rows, columns, adc);
  calibrate(settings, pixels.view(), out.digis.builder(), out.errors.builder());
  clusterDigis(*clusterizer_, settings.clustering, out);
  return out;
}

}  // namespace pixreco
