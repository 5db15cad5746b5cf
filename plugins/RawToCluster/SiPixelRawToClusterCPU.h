#pragma once

#include <pixreco/DataFormats/Clusters.h>
#include <pixreco/DataFormats/Digis.h>
#include <pixreco/DataFormats/FedErrors.h>
#include <pixreco/DataFormats/RawData.h>
#include <pixreco/RawToCluster/ClusterOptions.h>
#include <pixreco/RawToCluster/SiPixelClusterThresholds.h>
#include <pixreco/conditions/Cabling.h>
#include <pixreco/conditions/Gains.h>
#include <pixreco/conditions/Geometry.h>

namespace pixreco {

namespace detail {
class HostClusterizer;
}

/// Makes one event's digis and clusters on the host, without the framework. Use one object for each thread.
class SiPixelRawToClusterCPU {
 public:
  struct Results {
    HostTable<Digis> digis;
    HostTable<FedErrors> errors;
    HostTable<Clusters> clusters;
    HostTable<ModuleClusters> modules;
    Counts::Row counts{};
  };

  SiPixelRawToClusterCPU();
  SiPixelRawToClusterCPU(SiPixelRawToClusterCPU&&) noexcept;
  SiPixelRawToClusterCPU& operator=(SiPixelRawToClusterCPU&&) noexcept;
  ~SiPixelRawToClusterCPU();

  Results makeClusters(const SiPixelClusterThresholds& thresholds, const Cabling& cabling, const Gains& gains,
                       const RawEvent& event, const ClusterOptions& options = {});

  /// Throws std::invalid_argument unless the four columns have one length.
  Results makePhase2Clusters(const SiPixelClusterThresholds& thresholds, const Geometry& geometry,
                             std::span<const std::uint16_t> modules, std::span<const std::uint16_t> rows,
                             std::span<const std::uint16_t> columns, std::span<const std::uint16_t> adc,
                             const ClusterOptions& options = {});

 private:
  std::unique_ptr<detail::HostClusterizer> clusterizer_;
};

}  // namespace pixreco
