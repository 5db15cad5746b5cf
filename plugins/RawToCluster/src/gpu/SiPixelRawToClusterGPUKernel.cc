#include <algorithm>
#include <utility>

#include <pixreco/CUDAUtilities/Stream.h>
#include <pixreco/RawToCluster/SiPixelRawToClusterGPUKernel.h>

#include "../Fragment.h"
#include "../PixelColumns.h"
#include "Pipeline.h"

namespace pixreco::pixelgpudetails {
namespace {

using namespace detail;

struct Sizes {
  std::uint32_t digis = 0;
  std::uint32_t mostErrors = 0;
};

/// Without the framework, nobody can run the event again with larger tables. So they are sized for the worst case, in
/// which every word is an error.
Sizes sizesOf(const RawEvent& event, const Cabling& cabling) {
  std::uint32_t words = 0;
  std::uint32_t fragmentErrors = 0;
  const auto countError = [&](FedErrorType, std::uint64_t) { ++fragmentErrors; };
  for (std::uint32_t i = 0; i < event.fragments().rows(); ++i) {
    const FedFragments::Row fragment = event.fragments()[i];
    if (std::ranges::count(cabling.fedIds(), fragment.fed) == 0) continue;
    words += checkFragment(bytesOf(fragment, event.bytes()).data(), fragment.size, fragment.fed, countError).words;
  }
  return {.digis = words, .mostErrors = words + fragmentErrors};
}

}  // namespace

struct SiPixelRawToClusterGPUKernel::Work {
  /// Waits for the previous event, and allocates the digis and errors of the next.
  GpuContext begin(Sizes sizes, cudaStream_t stream) {
    done.wait();
    pinned.reset();
    device.reset();
    digis = SiPixelDigisCUDA(sizes.digis, stream);
    digis.setNModulesDigis(0, sizes.digis);
    errors = SiPixelDigiErrorsCUDA(sizes.mostErrors, stream);
    return {stream, device};
  }

  /// An uninitialised table on the GPU, as a batch of one event.
  template <Table T>
  BatchView<T> allocate(std::uint32_t rows) {
    const std::uint32_t capacity = capacityFor(rows);
    std::byte* data = device.array<std::byte>(capacity * T::info.rowBytes());
    return BatchView<T>({.data = data, .capacity = capacity, .events = 1, .rowsPerEvent = rows});
  }

  /// The rows pass through pinned memory, so that the caller may reuse its own as soon as the call returns.
  template <Table T>
  BatchView<const T> upload(View<const T> rows, cudaStream_t stream) {
    const BatchView<T> target = allocate<T>(rows.rows());
    const Extent staged{.data = pinned.array<std::byte>(target.capacity() * T::info.rowBytes()),
                        .capacity = target.capacity(),
                        .rows = rows.rows()};
    copyRows(T::info, staged, rows.extent_);
    copyRowsAsync(T::info, target.extent_.event(0), staged, stream);
    return target;
  }

  void clusterize(const ClusterSettings& settings, PerModule pixelsInModule, cudaStream_t stream) {
    constexpr std::size_t wordBytes = sizeof(std::uint32_t);
    const std::size_t modules = settings.modules;
    clusters.clusters_ = DeviceTable<Clusters>(digis.nDigis(), stream);
    clusters.modules_ = DeviceTable<ModuleClusters>(modules + 1, stream);
    clusters.moduleId_ = Buffer(Memory::Device, modules * wordBytes);
    clusters.moduleStart_ = Buffer(Memory::Device, (modules + 1) * wordBytes);
    clusters.digiIndex_ = Buffer(Memory::Device, digis.nDigis() * wordBytes);

    // CMSSW's clusModuleStart has an extra entry for the total. The kernels do not see that row, and a copy fills it.
    BatchExtent withoutTotal = clusters.modules_.batch().extent_;
    withoutTotal.offsets = nullptr;
    withoutTotal.rowsPerEvent = modules;
    const ClusterTables tables{.digis = digis.table_.batch(),
                               .clusters = clusters.clusters_.batch(),
                               .modules = BatchView<ModuleClusters>(withoutTotal),
                               .counts = allocate<Counts>(1),
                               .rejected = allocate<Scalar<std::uint32_t>>(1)};
    const std::uint32_t* digiIndex = clusterizeAsync(settings, pixelsInModule, tables, {stream, device});
    const ModuleLists lists{.moduleId = SiPixelClustersCUDA::words(clusters.moduleId_),
                            .moduleStart = SiPixelClustersCUDA::words(clusters.moduleStart_),
                            .digiIndex = SiPixelClustersCUDA::words(clusters.digiIndex_)};
    listModulesAsync(pixelsInModule, digiIndex, lists, stream);

    const View<Counts> counts = tables.counts[0];
    gpu::copyAsync(&clusters.modules_.view().clusModuleStart(modules), &counts.nClusters(0), wordBytes, stream);
    gpu::copyAsync(digis.nModules_.get(), &counts.nModules(0), wordBytes, stream);
    clusters.clusters_.fetchRowsAsync(stream);
    errors.fetchRowsAsync(stream);
    done.record(stream);
  }

  Arena pinned{Memory::Pinned};
  Arena device{Memory::Device};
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
  const RawBatch raw{.fragments = work_->upload(event.fragments(), stream),
                     .bytes = work_->upload(event.bytes(), stream),
                     .regional = false};
  const PerModule pixelsInModule =
      unpackAsync(settings, raw, work_->digis.table_.batch(), work_->errors.batch(), context);
  work_->clusterize(settings.clustering, pixelsInModule, stream);
}

void SiPixelRawToClusterGPUKernel::makePhase2ClustersAsync(
    const SiPixelClusterThresholds& thresholds, const Geometry& geometry, std::span<const std::uint16_t> modules,
    std::span<const std::uint16_t> rows, std::span<const std::uint16_t> columns, std::span<const std::uint16_t> adc,
    cudaStream_t stream, const ClusterOptions& options) {
  const HostTable<Pixels> table = tableOfPixels(modules, rows, columns, adc);
  const Phase2Settings settings(thresholds, geometry, options, Memory::Device);
  const GpuContext context = work_->begin({.digis = table.rows(), .mostErrors = table.rows()}, stream);
  const BatchView<const Pixels> pixels = work_->upload(table.view(), stream);
  const PerModule pixelsInModule =
      calibrateAsync(settings, pixels, work_->digis.table_.batch(), work_->errors.batch(), context);
  work_->clusterize(settings.clustering, pixelsInModule, stream);
}

std::pair<SiPixelDigisCUDA, SiPixelClustersCUDA> SiPixelRawToClusterGPUKernel::getResults() {
  return {std::exchange(work_->digis, {}), std::exchange(work_->clusters, {})};
}

SiPixelDigiErrorsCUDA SiPixelRawToClusterGPUKernel::getErrors() { return std::exchange(work_->errors, {}); }

}  // namespace pixreco::pixelgpudetails
