#include <pixreco/CUDAUtilities/Stream.h>
#include <pixreco/RawToCluster/SiPixelRawToClusterGPUKernel.h>

#include "../Fragment.h"
#include "../PixelColumns.h"
#include "Pipeline.h"

namespace pixreco::pixelgpudetails {
namespace {

using namespace detail;

struct Sizes {
  std::uint32_t digis = 0, mostErrors = 0;
};

/// Nobody can run the event again with larger tables, so they are sized for the worst case.
Sizes sizesOf(const RawEvent& event, const Cabling& cabling) {
  Sizes sizes;
  for (std::uint32_t i = 0; i < event.fragments().rows(); ++i) {
    const auto [fed, offset, size] = event.fragments()[i];
    if (std::ranges::count(cabling.fedIds(), fed) == 0) continue;
    sizes.digis += checkFragment(&event.bytes().byte(offset), size, fed, [&](FedErrorType, std::uint64_t) {
                     ++sizes.mostErrors;
                   }).words;
  }
  sizes.mostErrors += sizes.digis;
  return sizes;
}

}  // namespace

struct SiPixelRawToClusterGPUKernel::Work {
  GpuContext begin(Sizes sizes, cudaStream_t stream) {
    done.wait();
    pinned.reset();
    device.reset();
    digis = SiPixelDigisCUDA(sizes.digis, stream);
    digis.setNModulesDigis(0, sizes.digis);
    errors = SiPixelDigiErrorsCUDA(sizes.mostErrors, stream);
    return {stream, device};
  }

  /// Through pinned memory, so that the caller's data are free on return.
  template <Table T>
  BatchView<const T> upload(View<const T> rows, cudaStream_t stream) {
    const std::uint32_t capacity = capacityFor(rows.rows());
    const Extent staged{pinned.array<std::byte>(capacity * T::info.rowBytes()), capacity, 0, rows.rows()};
    const BatchExtent target{device.array<std::byte>(capacity * T::info.rowBytes()), nullptr, capacity, 1, rows.rows()};
    copyRows(T::info, staged, rows.extent_);
    copyRowsAsync(T::info, target.event(0), staged, stream);
    return BatchView<const T>(target);
  }

  void clusterize(const ClusterSettings& settings, PerModule pixelsInModule, cudaStream_t stream) {
    constexpr std::size_t word = sizeof(std::uint32_t);
    const std::size_t modules = settings.modules;
    clusters.clusters_ = DeviceTable<Clusters>(digis.nDigis(), stream);
    clusters.modules_ = DeviceTable<ModuleClusters>(modules + 1, stream);
    clusters.moduleId_ = Buffer(Memory::Device, modules * word);
    clusters.moduleStart_ = Buffer(Memory::Device, (modules + 1) * word);
    clusters.digiIndex_ = Buffer(Memory::Device, digis.nDigis() * word);

    BatchExtent perModule = clusters.modules_.batch().extent_;
    perModule.offsets = nullptr;
    perModule.rowsPerEvent = modules;
    const BatchView<Counts> counts({device.array<std::byte>(Counts::info.rowBytes()), nullptr, 1, 1, 1});
    const ClusterTables tables{digis.table_.batch(), clusters.clusters_.batch(), BatchView<ModuleClusters>(perModule),
                               counts};
    const std::uint32_t* digiIndex = clusterizeAsync(settings, pixelsInModule, tables, {stream, device});
    listModulesAsync(pixelsInModule, digiIndex,
                     {SiPixelClustersCUDA::words(clusters.moduleId_), SiPixelClustersCUDA::words(clusters.moduleStart_),
                      SiPixelClustersCUDA::words(clusters.digiIndex_)},
                     stream);

    gpu::copyAsync(&clusters.modules_.view().clusModuleStart(modules), &counts[0].nClusters(0), word, stream);
    gpu::copyAsync(digis.nModules_.get(), &counts[0].nModules(0), word, stream);
    clusters.clusters_.fetchRowsAsync(stream);
    errors.fetchRowsAsync(stream);
    done.record(stream);
  }

  Arena pinned{Memory::Pinned}, device{Memory::Device};
  gpu::CudaEvent done{gpu::CudaEvent::Purpose::Waiting};
  SiPixelDigisCUDA digis;
  SiPixelClustersCUDA clusters;
  SiPixelDigiErrorsCUDA errors;
};

SiPixelRawToClusterGPUKernel::SiPixelRawToClusterGPUKernel() : work_(std::make_unique<Work>()) {}
SiPixelRawToClusterGPUKernel::SiPixelRawToClusterGPUKernel(SiPixelRawToClusterGPUKernel&&) noexcept = default;
SiPixelRawToClusterGPUKernel& SiPixelRawToClusterGPUKernel::operator=(SiPixelRawToClusterGPUKernel&&) noexcept =
    default;
SiPixelRawToClusterGPUKernel::~SiPixelRawToClusterGPUKernel() = default;

void SiPixelRawToClusterGPUKernel::makeClustersAsync(const SiPixelClusterThresholds& thresholds, const Cabling& cabling,
                                                     const Gains& gains, const RawEvent& event, cudaStream_t stream,
                                                     const ClusterOptions& options) {
  const Phase1Settings settings(thresholds, cabling, gains, options, Memory::Device);
  const GpuContext context = work_->begin(sizesOf(event, cabling), stream);
  const RawBatch raw{work_->upload(event.fragments(), stream), work_->upload(event.bytes(), stream), {}, false};
  work_->clusterize(settings.clustering,
                    unpackAsync(settings, raw, work_->digis.table_.batch(), work_->errors.batch(), context), stream);
}

void SiPixelRawToClusterGPUKernel::makePhase2ClustersAsync(
    const SiPixelClusterThresholds& thresholds, const Geometry& geometry, std::span<const std::uint16_t> modules,
    std::span<const std::uint16_t> rows, std::span<const std::uint16_t> columns, std::span<const std::uint16_t> adc,
    cudaStream_t stream, const ClusterOptions& options) {
  const HostTable<Pixels> table = tableOfPixels(modules, rows, columns, adc);
  const Phase2Settings settings(thresholds, geometry, options, Memory::Device);
  const GpuContext context = work_->begin({table.rows(), table.rows()}, stream);
  const BatchView<const Pixels> pixels = work_->upload(table.view(), stream);
  work_->clusterize(settings.clustering,
                    calibrateAsync(settings, pixels, work_->digis.table_.batch(), work_->errors.batch(), context),
                    stream);
}

std::pair<SiPixelDigisCUDA, SiPixelClustersCUDA> SiPixelRawToClusterGPUKernel::getResults() {
  return {std::exchange(work_->digis, {}), std::exchange(work_->clusters, {})};
}

SiPixelDigiErrorsCUDA SiPixelRawToClusterGPUKernel::getErrors() { return std::exchange(work_->errors, {}); }

}  // namespace pixreco::pixelgpudetails
