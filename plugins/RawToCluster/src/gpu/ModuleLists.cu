// The lists of modules that only SiPixelClustersCUDA offers. The framework's modules do not need them.
#include <pixreco/CUDAUtilities/Launch.cuh>

#include "Block.cuh"
#include "Pipeline.h"

namespace pixreco::detail {
namespace {

constexpr std::uint32_t listThreads = 1024;

/// Takes the starts of all modules. Gives the modules that have pixels with their starts, and a copy of digiIndex.
/// One block does it all.
__global__ void __launch_bounds__(listThreads)
    listModules(PerModule moduleStart, const std::uint32_t* digiIndex, ModuleLists lists) {
  const std::uint32_t* start = moduleStart[0];
  const std::uint32_t modules = moduleStart.stride - 1;
  const auto hasPixels = [&](std::uint32_t module) { return start[module + 1] != start[module]; };
  const std::uint32_t listed =
      numberInBlock<listThreads>(modules, hasPixels, [&](std::uint32_t module, std::uint32_t number) {
        lists.moduleId[number] = module;
        lists.moduleStart[number] = start[module];
      });
  const std::uint32_t pixels = start[modules];
  if (threadIdx.x == 0) lists.moduleStart[listed] = pixels;
  for (std::uint32_t i = threadIdx.x; i < pixels; i += listThreads) lists.digiIndex[i] = digiIndex[i];
}

}  // namespace

void listModulesAsync(PerModule moduleStart, const std::uint32_t* digiIndex, ModuleLists lists, cudaStream_t stream) {
  gpu::launch(listModules, 1, listThreads, stream, moduleStart, digiIndex, lists);
}

}  // namespace pixreco::detail
