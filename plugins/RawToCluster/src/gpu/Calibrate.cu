// The GPU makes calibrated digis from input that needs no unpacking: pixels, or the digis of an earlier job.
#include <pixreco/CUDAUtilities/Launch.cuh>
#include <pixreco/DataFormats/table/Placement.cuh>

#include "../Calibration.h"
#include "../StoredDigis.h"
#include "CountPixel.cuh"
#include "Pipeline.h"

namespace pixreco::detail {
namespace {

constexpr std::uint32_t pixelThreads = 256;

/// A grid of (parts, events) blocks, in which a thread gets about two digis.
dim3 gridFor(BatchView<Digis> digis) {
  return {gpu::blocksFor(digis.capacity() / digis.events(), 2 * pixelThreads), digis.events()};
}

PerModule zeroPixelCounts(std::uint32_t events, std::uint32_t modules, GpuContext context) {
  const PerModule counts(context.arena, events, modules);
  gpu::fillAsync(counts.data, 0, sizeof(std::uint32_t) * events * counts.stride, context.stream);
  return counts;
}

/// Fills the rows of this block's event with digiOf(row), and counts the pixels in their modules. Threads past the
/// last row stay in the loop, because a warp counts together.
template <class DigiOf>
__device__ void fillDigis(BatchView<Digis> output, PerModule pixelsInModule, DigiOf digiOf) {
  const std::uint32_t event = blockIdx.y;
  const View<Digis> digis = output[event];
  for (std::uint32_t first = blockIdx.x * pixelThreads; first < digis.rows(); first += gridDim.x * pixelThreads) {
    const std::uint32_t row = first + threadIdx.x;
    Digis::Row digi = noDigi;
    if (row < digis.rows()) digi = digiOf(row);
    digi.clus = countPixel(pixelsInModule[event], digi.moduleInd);
    if (row < digis.rows()) digis.set(row, digi);
  }
}

/// Takes pixels. Gives their digis, and each event's number of errors. A thread takes a pixel.
__global__ void calibratePixels(Phase2Settings settings, BatchView<const Pixels> input, BatchView<Digis> output,
                                PerModule pixelsInModule, std::uint32_t* errorsInEvent) {
  const std::uint32_t event = blockIdx.y;
  const View<const Pixels> pixels = input[event];
  fillDigis(output, pixelsInModule, [&](std::uint32_t row) {
    const Pixels::Row pixel = pixels[row];
    Digis::Row digi = noDigi;
    if (errorOf(pixel, settings).type != 0) {
      atomicAdd(errorsInEvent + event, 1);
      return digi;
    }
    digi.xx = pixel.row;
    digi.yy = pixel.col;
    digi.pdigi = PackedDigi::of(pixel.row, pixel.col, pixel.adc).bits;
    digi.rawIdArr = settings.modules[pixel.module].detId;
    if (settings.noisy.contains(pixel.module, pixel.row, pixel.col)) return digi;
    digi.moduleInd = pixel.module;
    digi.adc = gpuCalibPixel::calibDigisPhase2(pixel.adc, settings.clustering.thresholds);
    if (const std::optional<std::uint16_t> charge = ownChargeOf(pixel, settings)) digi.adc = *charge;
    return digi;
  });
}

/// Takes pixels and those numbers of errors, and gives the table of errors. A block takes an event, and goes through
/// its pixels until it has found them all.
__global__ void listPixelErrors(Phase2Settings settings, BatchView<const Pixels> input,
                                const std::uint32_t* errorsInEvent, BatchView<FedErrors> output) {
  const std::uint32_t event = blockIdx.x;
  const Placement place = placeRows(output, errorsInEvent, event, threadIdx.x == 0);
  if (!place.fits) return;
  const View<const Pixels> pixels = input[event];
  const View<FedErrors> errors = output.from(place.first);
  gpu::detail::RunningSum<pixelThreads> found;
  for (std::uint32_t i = threadIdx.x; found.total() < errorsInEvent[event]; i += pixelThreads) {
    const FedErrors::Row error = i < pixels.rows() ? errorOf(pixels[i], settings) : FedErrors::Row{};
    const std::uint32_t row = found.add(error.type != 0 ? 1 : 0);
    if (error.type != 0) errors.set(row, error);
  }
}

/// Takes stored digis, and gives those of this job. A thread takes a digi. An invalid one becomes a row that is no
/// pixel, since the clustering runs before the host sees the flag.
__global__ void restoreDigis(ReclusterSettings settings, BatchView<const Digis> input, BatchView<Digis> output,
                             PerModule pixelsInModule, DigiFaultFlags faults) {
  const View<const Digis> stored = input[blockIdx.y];
  fillDigis(output, pixelsInModule, [&](std::uint32_t row) {
    const RestoredDigi restored = restoreDigi(stored[row], settings);
    if (restored.fault == DigiFault::NotInGeometry) faults.notInGeometry.raise();
    if (restored.fault == DigiFault::ContradictsPdigi) faults.contradictsPdigi.raise();
    return restored.digi;
  });
}

}  // namespace

PerModule calibrateAsync(const Phase2Settings& settings, BatchView<const Pixels> pixels, BatchView<Digis> digis,
                         BatchView<FedErrors> errors, GpuContext context) {
  const std::uint32_t events = pixels.events();
  const PerModule pixelsInModule = zeroPixelCounts(events, settings.clustering.modules, context);
  auto* errorsInEvent = context.arena.array<std::uint32_t>(events);
  gpu::fillAsync(errorsInEvent, 0, sizeof(std::uint32_t) * events, context.stream);
  gpu::launch(calibratePixels, gridFor(digis), pixelThreads, context.stream, settings, pixels, digis, pixelsInModule,
              errorsInEvent);
  gpu::launch(listPixelErrors, events, pixelThreads, context.stream, settings, pixels, errorsInEvent, errors);
  return pixelsInModule;
}

PerModule restoreAsync(const ReclusterSettings& settings, BatchView<const Digis> stored, BatchView<Digis> digis,
                       DigiFaultFlags faults, GpuContext context) {
  const PerModule pixelsInModule = zeroPixelCounts(stored.events(), settings.clustering.modules, context);
  gpu::launch(restoreDigis, gridFor(digis), pixelThreads, context.stream, settings, stored, digis, pixelsInModule,
              faults);
  return pixelsInModule;
}

}  // namespace pixreco::detail
