// Code as CMSSW's users write it: one kernel, run on a stream of their own and inside a module.
#include <pixreco/CUDAUtilities/Stream.h>
#include <pixreco/DataFormats/cmssw/SiPixelDigisCUDA.h>
#include <pixreco/framework/Module.h>

#include "support/Catch.h"
#include "support/PlainReconstruction.h"
#include "support/RandomPixels.h"

#ifdef __CUDACC__
#include <pixreco/CUDAUtilities/Launch.cuh>
#include <pixreco/RawToCluster/SiPixelRawToClusterGPUKernel.h>

using namespace pixreco;
using namespace pixreco::test;

namespace {

__device__ void sumCharges(SiPixelDigisCUDA::DeviceConstView digis, std::uint32_t nDigis,
                           const std::uint32_t* clusModuleStart, std::uint32_t* charge) {
  for (std::uint32_t i = blockIdx.x * blockDim.x + threadIdx.x; i < nDigis; i += gridDim.x * blockDim.x) {
    if (digis.moduleInd(i) == gpuClustering::invalidModuleId || digis.clus(i) == gpuClustering::invalidClusterId)
      continue;
    atomicAdd(&charge[clusModuleStart[digis.moduleInd(i)] + digis.clus(i)], digis.adc(i));
  }
}

__global__ void oneEvent(SiPixelDigisCUDA::DeviceConstView digis, std::uint32_t nDigis,
                         const std::uint32_t* clusModuleStart, std::uint32_t* charge) {
  sumCharges(digis, nDigis, clusModuleStart, charge);
}

PIXRECO_TABLE(Charges, (std::uint32_t, charge, "e", "Summed from the digis"));

__global__ void eachEvent(BatchView<const Digis> digis, BatchView<const ModuleClusters> modules,
                          BatchView<Charges> charges) {
  const std::uint32_t event = blockIdx.y;
  const ModuleClusters::Row last = modules[event][modules[event].rows() - 1];
  if (last.clusModuleStart + last.clusInModule != charges[event].rows()) __trap();
  sumCharges(digis[event], digis[event].rows(), modules[event].clusModuleStart().data(),
             charges[event].charge().data());
}

struct PortedModule : Module {
  Input<Digis> digis{this, "clusters", ""};
  Input<Clusters> clusters{this, "clusters", ""};
  Input<ModuleClusters> modules{this, "clusters", ""};
  Output<Charges> charges{this, "charges", ""};

  void produce(Batch& batch) const {
    const BatchView<Charges> sums = batch.makeLike(charges, batch[clusters]);
    gpu::fillAsync(sums.from(0).charge().data(), 0, sums.capacity() * sizeof(std::uint32_t), batch.stream());
    gpu::launch(eachEvent, {8, batch.events()}, 256, batch.stream(), batch[digis], batch[modules], sums);
  }
};
PIXRECO_MODULE(PortedModule, "");

template <class T>
std::vector<T> toHost(const T* device, std::size_t count, cudaStream_t stream) {
  const PinnedArray<T> host(device, count, stream);
  gpu::synchronize(stream);
  return {host.get(), host.get() + count};
}

}  // namespace

GPU_TEST("A kernel in the style of CMSSW runs on the library's results", "") {
  const Detector& detector = idealDetector();
  const gpu::Stream stream;
  pixelgpudetails::SiPixelRawToClusterGPUKernel algorithm;
  for (const unsigned seed : {1, 2}) {
    const RawEvent event = rawEventOf(pack(detector.cabling, randomPixels(detector.geometry, seed, 300 * seed, 255)));
    const Tables plain = plainReconstruction(detector, event);
    algorithm.makeClustersAsync({}, detector.cabling, detector.gains, event, stream);
    auto [digis, clusters] = algorithm.getResults();
    const auto adc = digis.adcToHostAsync(stream);
    const auto clus = digis.clusToHostAsync(stream);
    const auto pdigi = digis.pdigiToHostAsync(stream);
    const auto rawIds = digis.rawIdArrToHostAsync(stream);
    const Buffer sums(Memory::Device, digis.nDigis() * sizeof(std::uint32_t));
    auto* charges = reinterpret_cast<std::uint32_t*>(sums.data());
    gpu::fillAsync(charges, 0, sums.size(), stream);
    gpu::launch(oneEvent, 8, 256, stream, digis.view(), digis.nDigis(), clusters.clusModuleStart(), charges);
    gpu::synchronize(stream);

    const View<const Digis> want = plain.digis.view();
    REQUIRE(digis.nDigis() == want.rows());
    REQUIRE(digis.nModules() == plain.counts.nModules);
    CHECK(std::ranges::equal(toHost(charges, clusters.nClusters(), stream), plain.clusters.view().charge()));
    CHECK(std::ranges::equal(std::span(adc.get(), want.rows()), want.adc()));
    CHECK(std::ranges::equal(std::span(clus.get(), want.rows()), want.clus()));
    CHECK(std::ranges::equal(std::span(pdigi.get(), want.rows()), want.pdigi()));
    CHECK(std::ranges::equal(std::span(rawIds.get(), want.rows()), want.rawIdArr()));
    CHECK(std::ranges::equal(toHost(digis.xx(), want.rows(), stream), want.xx()));
    CHECK(std::ranges::equal(toHost(digis.yy(), want.rows(), stream), want.yy()));
    CHECK(std::ranges::equal(toHost(digis.moduleInd(), want.rows(), stream), want.moduleInd()));
    CHECK(toHost(clusters.clusModuleStart(), phase1::modules + 1, stream).back() == clusters.nClusters());

    const auto ids = toHost(clusters.moduleId(), digis.nModules(), stream),
               starts = toHost(clusters.moduleStart(), digis.nModules() + 1, stream);
    const auto index = toHost(clusters.digiIndex(), starts.back(), stream);
    std::map<std::uint32_t, std::set<std::uint32_t>> listed, expected;
    for (std::size_t i = 0; i < ids.size(); ++i)
      listed[detector.geometry.modules()[ids[i]].detId] = {index.begin() + starts[i], index.begin() + starts[i + 1]};
    for (std::uint32_t row = 0; row < want.rows(); ++row) {
      if (want.adc(row) != 0) expected[want.rawIdArr(row)].insert(row);
    }
    CHECK(std::ranges::is_sorted(ids));
    CHECK((listed == expected));
  }
}

GPU_TEST("A kernel in the style of CMSSW runs inside a module", "") {
  const JobResult job = runJob("configs/demo.yaml", "cuda",
                               {"ported.type=PortedModule", "ported.clusters=clusters", "outputs.tables.sums=ported",
                                "source.pileUp=3", "options.maxEvents=5", "options.batch=3"});
  REQUIRE(job.table("sums")["charge"].size() > 1000);
  CHECK((job.table("sums")["charge"] == job.table("hits")["charge"]));

  // So high a threshold leaves single pixels, and more clusters than the first guess has room for.
  const JobResult grown = runJob("configs/demo-phase2.yaml", "cuda",
                                 {"ported.type=PortedModule", "ported.clusters=clusters", "outputs.tables.sums=ported",
                                  "source.pileUp=30", "source.threshold=9000", "options.maxEvents=3"});
  CHECK(grown.reruns > 0);
  CHECK((grown.table("sums")["charge"] == grown.table("hits")["charge"]));
}

GPU_TEST("SiPixelDigisCUDA can be made and moved by its user", "") {
  const gpu::Stream stream;
  SiPixelDigisCUDA digis(100, stream), other;
  gpu::fillAsync(digis.adc(), 1, 100 * sizeof(std::uint16_t), stream);
  digis.setNModulesDigis(3, 40);
  CHECK_FAILS(digis.setNModulesDigis(3, 101), "more digis than maxFedWords");
  CHECK(other.nDigis() == 0);
  other = std::move(digis);
  const auto adc = other.adcToHostAsync(stream);
  gpu::synchronize(stream);
  CHECK(std::tuple(other.nModules(), adc.size(), adc[39]) == std::tuple(3U, 40U, 257));
  STATIC_REQUIRE(!std::is_copy_constructible_v<SiPixelDigisCUDA> && !std::is_copy_constructible_v<SiPixelClustersCUDA>);
}

#else
TEST_CASE("The interface of CMSSW on the GPU", "[gpu]") { SKIP_IF(pixreco::gpu::whyUnavailable()); }
#endif
