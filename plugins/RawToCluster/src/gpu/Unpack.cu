#include <pixreco/CUDAUtilities/Launch.cuh>
#include <pixreco/DataFormats/table/Placement.cuh>

#include "../Calibration.h"
#include "../Fragment.h"
#include "../Word.h"
#include "Pipeline.h"

namespace pixreco {
namespace {

using namespace detail;
using namespace gpu::detail;
using gpuClustering::invalidClusterId;
using gpuClustering::invalidModuleId;

constexpr std::uint32_t threads = 256;
static_assert(phase1::feds <= threads);

/// One FED in one event.
struct FedSlice {
  FedFragments::Row fragment;
  Payload payload;
  std::uint32_t firstDigi;  // in the event
  std::uint32_t errors;
};

struct Unpacking {
  __device__ FedSlice* slicesOf(std::uint32_t event) const {
    return slices + std::size_t{event} * settings.cabling.feds;
  }
  __device__ std::uint8_t* regionOf(std::uint32_t event) const {
    return raw.regional ? inRegion + std::size_t{event} * phase1::modules : nullptr;
  }
  __device__ FedCabling cabling(std::uint32_t event, std::uint32_t index) const {
    return {settings.cabling, index, settings.ignoredChips, regionOf(event)};
  }

  Phase1Settings settings;
  RawBatch raw;
  FedSlice* slices;
  std::uint8_t* inRegion;
  std::uint32_t *digisInEvent, *errorsInEvent;
  PerModule pixelsInModule;
};

__device__ std::uint32_t wordAt(Payload payload, std::size_t index) {
  if (reinterpret_cast<std::uintptr_t>(payload.bytes) % 4 == 0)
    return reinterpret_cast<const std::uint32_t*>(payload.bytes)[index];
  const std::uint8_t* bytes = payload.bytes + 4 * index;
  return bytes[0] | bytes[1] << 8 | bytes[2] << 16 | std::uint32_t{bytes[3]} << 24;
}

/// Counts a pixel in its module and returns its place there. A whole warp calls this, and makes one atomic addition
/// for each module that it has.
__device__ std::int32_t countPixel(std::uint32_t* pixelsInModule, std::uint32_t module) {
  const unsigned peers = __match_any_sync(wholeWarp, module);
  const unsigned place = __popc(peers & lanesBelow());
  std::uint32_t first = 0;
  if (place == 0 && module != invalidModuleId) first = atomicAdd(pixelsInModule + module, __popc(peers));
  first = __shfl_sync(wholeWarp, first, __ffs(peers) - 1);
  return module != invalidModuleId ? static_cast<std::int32_t>(first + place) : invalidClusterId;
}

/// A block for each event, a thread for each FED.
__global__ void checkFragments(Unpacking job) {
  const std::uint32_t event = blockIdx.x, index = threadIdx.x;
  const View<const FedFragments> fragments = job.raw.fragments[event];
  const View<const FedBytes> bytes = job.raw.bytes[event];
  std::uint8_t* inRegion = job.regionOf(event);

  __shared__ std::uint32_t fragmentAfter[phase1::feds], errors;  // one past a FED's row in `fragments`; 0 if absent
  if (index < phase1::feds) fragmentAfter[index] = 0;
  if (index == 0) errors = 0;
  for (std::uint32_t module = index; module < phase1::modules; module += threads) {
    job.pixelsInModule[event][module] = 0;
    if (inRegion != nullptr) inRegion[module] = 0;
  }
  __syncthreads();
  for (std::uint32_t i = index; i < fragments.rows(); i += threads) {
    if (isUsable(fragments[i], bytes.rows())) atomicMax(&fragmentAfter[fragments.fed(i) - phase1::firstFed], i + 1);
  }
  if (inRegion != nullptr) {
    const View<const Region> region = job.raw.region[event];
    for (std::uint32_t i = index; i < region.rows(); i += threads) {
      if (region.module(i) < phase1::modules) inRegion[region.module(i)] = 1;
    }
  }
  __syncthreads();

  const ChipLookup& cabling = job.settings.cabling;
  FedSlice slice{};
  if (index < cabling.feds && (inRegion == nullptr || cabling.readsAny(index, inRegion))) {
    if (const std::uint32_t after = fragmentAfter[cabling.fedIds[index] - phase1::firstFed]; after != 0)
      slice.fragment = fragments[after - 1];
    slice.payload = checkFragment(&bytes.byte(slice.fragment.offset), slice.fragment.size, slice.fragment.fed,
                                  [&](FedErrorType, std::uint64_t) { ++slice.errors; });
    if (slice.errors != 0) atomicAdd(&errors, slice.errors);
  }
  RunningSum<threads> words;
  slice.firstDigi = words.add(slice.payload.words);
  if (index < cabling.feds) job.slicesOf(event)[index] = slice;
  if (index == 0) {
    job.digisInEvent[event] = words.total();
    job.errorsInEvent[event] = errors;
  }
}

/// A warp for each FED. Errors are rare, so this decodes the words again rather than have every word leave a note.
__global__ void listErrors(Unpacking job, BatchView<FedErrors> output) {
  const std::uint32_t event = blockIdx.y, index = (blockIdx.x * threads + threadIdx.x) / warpLanes,
                      lane = threadIdx.x % warpLanes;
  const FedSlice* slices = job.slicesOf(event);
  const bool hasErrors = index < job.settings.cabling.feds && slices[index].errors != 0;
  if (!hasErrors && index != 0) return;
  const Placement place = placeRows(output, job.errorsInEvent, event, index == 0 && lane == 0);
  if (!hasErrors || !place.fits) return;

  std::uint32_t next = 0;
  for (std::uint32_t i = lane; i < index; i += warpLanes) next += slices[i].errors;
  const View<FedErrors> errors = output.from(place.first + warpSum(next));
  const FedCabling cabling = job.cabling(event, index);
  const FedFragments::Row fragment = slices[index].fragment;
  next = 0;
  const Payload payload =
      checkFragment(&job.raw.bytes[event].byte(fragment.offset), fragment.size, fragment.fed,
                    [&](FedErrorType type, std::uint64_t word) {
                      if (lane == 0)
                        errors.set(next, {fragment.fed, static_cast<std::uint32_t>(type), noDetector, word});
                      ++next;
                    });
  for (std::uint32_t first = 0; first < payload.words && next < slices[index].errors; first += warpLanes) {
    const FedErrors::Row error = errorOf(first + lane < payload.words ? wordAt(payload, first + lane) : 0, cabling);
    const unsigned found = __ballot_sync(wholeWarp, error.type != 0);
    if (error.type != 0) errors.set(next + __popc(found & lanesBelow()), error);
    next += __popc(found);
  }
}

/// A grid of (parts, events), a thread for each pixel.
__global__ void calibratePixels(Phase2Settings settings, BatchView<const Pixels> input, BatchView<Digis> output,
                                PerModule pixelsInModule, std::uint32_t* errorsInEvent) {
  const std::uint32_t event = blockIdx.y;
  const View<const Pixels> pixels = input[event];
  const View<Digis> digis = output[event];
  for (std::uint32_t first = blockIdx.x * threads; first < pixels.rows(); first += gridDim.x * threads) {
    const std::uint32_t i = first + threadIdx.x;
    Digis::Row digi = noDigi;
    if (i < pixels.rows()) {
      const Pixels::Row pixel = pixels[i];
      if (errorOf(pixel, settings).type != 0) {
        atomicAdd(errorsInEvent + event, 1);
      } else {
        digi = {invalidModuleId,
                pixel.row,
                pixel.col,
                0,
                0,
                PackedDigi::of(pixel.row, pixel.col, pixel.adc).bits,
                settings.modules[pixel.module].detId};
        if (!settings.noisy.contains(pixel.module, pixel.row, pixel.col)) {
          digi.moduleInd = pixel.module;
          digi.adc = gpuCalibPixel::calibDigisPhase2(pixel.adc, settings.clustering.thresholds);
        }
      }
    }
    digi.clus = countPixel(pixelsInModule[event], digi.moduleInd);
    if (i < pixels.rows()) digis.set(i, digi);
  }
}

/// A block for each event.
__global__ void listPixelErrors(Phase2Settings settings, BatchView<const Pixels> input,
                                const std::uint32_t* errorsInEvent, BatchView<FedErrors> output) {
  const std::uint32_t event = blockIdx.x;
  const Placement place = placeRows(output, errorsInEvent, event, threadIdx.x == 0);
  const View<const Pixels> pixels = input[event];
  RunningSum<threads> found;
  for (std::uint32_t i = threadIdx.x; place.fits && found.total() < errorsInEvent[event]; i += threads) {
    const FedErrors::Row error = i < pixels.rows() ? errorOf(pixels[i], settings) : FedErrors::Row{};
    const std::uint32_t row = found.add(error.type != 0);
    if (error.type != 0) output.from(place.first).set(row, error);
  }
}

}  // namespace

namespace pixelgpudetails {

/// A block for each FED of each event, a thread for each word. It also calibrates and counts the pixels.
static __global__ void RawToDigi_kernel(Unpacking job, BatchView<Digis> output) {
  const std::uint32_t event = blockIdx.y, index = blockIdx.x;
  FedSlice& slice = job.slicesOf(event)[index];
  const Payload payload = slice.payload;
  const std::uint32_t lane = threadIdx.x % warpLanes;
  if (threadIdx.x - lane >= max(payload.words, 1U)) return;
  const Placement place = placeRows(output, job.digisInEvent, event, index == 0 && threadIdx.x == 0);
  if (!place.fits) return;

  const Phase1Settings& settings = job.settings;
  const FedCabling cabling = job.cabling(event, index);
  const View<Digis> digis = output.from(place.first + slice.firstDigi);
  std::uint32_t errors = 0;
  for (std::uint32_t i = threadIdx.x; i - lane < payload.words; i += threads) {
    const std::uint32_t word = i < payload.words ? wordAt(payload, i) : 0;
    const ChipEntry entry = cabling.entries[chipEntryOf(word)];
    const DecodedWord pixel = decodeWord(word, cabling.inRegion(entry.chip), cabling.ignoredChips);
    Digis::Row digi = noDigi;
    if (pixel.mask != 0) {
      digi.xx = pixel.row;
      digi.yy = pixel.column;
      digi.pdigi = PackedDigi::of(pixel.row, pixel.column, adcOf(word)).bits;
      digi.rawIdArr = entry.detId;
      const std::uint32_t codes = settings.gains[Gains::cellOf(pixel.module, pixel.row, pixel.column)];
      if (!settings.scale.removes(codes) && !settings.noisy.contains(pixel.module, pixel.row, pixel.column)) {
        digi.moduleInd = pixel.module;
        digi.adc = gpuCalibPixel::calibDigis(adcOf(word), codes, pixel.module < phase1::innermostModules,
                                             settings.scale, settings.clustering.thresholds);
      }
    } else if (errorOf(word, cabling).type != 0) {
      ++errors;
    }
    digi.clus = countPixel(job.pixelsInModule[event], digi.moduleInd);
    if (i < payload.words) digis.set(i, digi);
  }
  if (errors == 0) return;
  atomicAdd(&slice.errors, errors);
  atomicAdd(job.errorsInEvent + event, errors);
}

}  // namespace pixelgpudetails

PerModule detail::unpackAsync(const Phase1Settings& settings, const RawBatch& raw, BatchView<Digis> digis,
                              BatchView<FedErrors> errors, GpuContext context) {
  const std::uint32_t events = raw.bytes.events(), feds = settings.cabling.feds;
  Arena& arena = context.arena;
  const Unpacking job{settings,
                      raw,
                      arena.array<FedSlice>(std::size_t{events} * feds),
                      raw.regional ? arena.array<std::uint8_t>(std::size_t{events} * phase1::modules) : nullptr,
                      arena.array<std::uint32_t>(events),
                      arena.array<std::uint32_t>(events),
                      {arena, events, phase1::modules}};
  gpu::launch(checkFragments, events, threads, context.stream, job);
  gpu::launch(pixelgpudetails::RawToDigi_kernel, {feds, events}, threads, context.stream, job, digis);
  gpu::launch(listErrors, {gpu::blocksFor(feds * warpLanes, threads), events}, threads, context.stream, job, errors);
  return job.pixelsInModule;
}

PerModule detail::calibrateAsync(const Phase2Settings& settings, BatchView<const Pixels> pixels, BatchView<Digis> digis,
                                 BatchView<FedErrors> errors, GpuContext context) {
  const std::uint32_t events = pixels.events();
  const PerModule pixelsInModule(context.arena, events, settings.clustering.modules);
  auto* errorsInEvent = context.arena.array<std::uint32_t>(events);
  gpu::fillAsync(pixelsInModule.data, 0, sizeof(std::uint32_t) * events * pixelsInModule.stride, context.stream);
  gpu::fillAsync(errorsInEvent, 0, sizeof(std::uint32_t) * events, context.stream);
  gpu::launch(calibratePixels, {gpu::blocksFor(pixels.capacity() / events, 2 * threads), events}, threads,
              context.stream, settings, pixels, digis, pixelsInModule, errorsInEvent);
  gpu::launch(listPixelErrors, events, threads, context.stream, settings, pixels, errorsInEvent, errors);
  return pixelsInModule;
}

}  // namespace pixreco
