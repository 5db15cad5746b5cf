#pragma once

#include <pixreco/DataFormats/FedErrors.h>
#include <pixreco/DataFormats/RawData.h>
#include <pixreco/DataFormats/cmssw/SiPixelClustersCUDA.h>
#include <pixreco/DataFormats/cmssw/SiPixelDigisCUDA.h>
#include <pixreco/RawToCluster/ClusterOptions.h>
#include <pixreco/RawToCluster/SiPixelClusterThresholds.h>
#include <pixreco/conditions/Cabling.h>
#include <pixreco/conditions/Gains.h>
#include <pixreco/conditions/Geometry.h>

namespace pixreco {

using SiPixelDigiErrorsCUDA = DeviceTable<FedErrors>;

namespace pixelgpudetails {

/// Makes one event's digis and clusters on the caller's stream, without the framework, with the kernels that the
/// modules use. The event's data are copied during the call; the conditions, the options and this object must last
/// until the work has ended. A call first waits for the work of the call before.
class SiPixelRawToClusterGPUKernel {
 public:
  SiPixelRawToClusterGPUKernel();
  SiPixelRawToClusterGPUKernel(SiPixelRawToClusterGPUKernel&&) noexcept;
  SiPixelRawToClusterGPUKernel& operator=(SiPixelRawToClusterGPUKernel&&) noexcept;
  ~SiPixelRawToClusterGPUKernel();

  void makeClustersAsync(const SiPixelClusterThresholds& thresholds, const Cabling& cabling, const Gains& gains,
                         const RawEvent& event, cudaStream_t stream, const ClusterOptions& options = {});

  /// The columns are in host memory. Throws std::invalid_argument unless they have one length.
  void makePhase2ClustersAsync(const SiPixelClusterThresholds& thresholds, const Geometry& geometry,
                               std::span<const std::uint16_t> modules, std::span<const std::uint16_t> rows,
                               std::span<const std::uint16_t> columns, std::span<const std::uint16_t> adc,
                               cudaStream_t stream, const ClusterOptions& options = {});

  // These hand over what the last call made, and need no synchronisation first.
  std::pair<SiPixelDigisCUDA, SiPixelClustersCUDA> getResults();
  SiPixelDigiErrorsCUDA getErrors();

 private:
  struct Work;
  std::unique_ptr<Work> work_;
};

}  // namespace pixelgpudetails
}  // namespace pixreco
