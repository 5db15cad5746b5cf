// The GPU's unpacking and calibration of raw data.
//
//     checkFragments     finds each FED's payload, and the rows that its digis get
//     RawToDigi_kernel   turns the words into calibrated digis, and counts the errors
//     listErrors         writes the errors
#include <pixreco/CUDAUtilities/Launch.cuh>
#include <pixreco/DataFormats/table/Placement.cuh>

#include "../Calibration.h"
#include "../Fragment.h"
#include "../Word.h"
#include "CountPixel.cuh"
#include "Pipeline.h"

namespace pixreco {
namespace {

using namespace detail;

constexpr std::uint32_t fedThreads = 256;
static_assert(phase1::feds <= fedThreads);

constexpr std::uint32_t wordThreads = 256;

/// One FED in one event.
struct FedSlice {
  FedFragments::Row fragment;
  Payload payload;
  std::uint32_t firstDigi;  ///< It counts from the event's first digi.
  std::uint32_t errors;
};

/// What the three kernels share. A FED's index is its place in the cabling's list.
struct Unpacking {
  __device__ FedSlice* slicesOf(std::uint32_t event) const {
    return slices + std::size_t{event} * settings.cabling.feds;
  }
  /// A flag for each module, or null if all modules are unpacked.
  __device__ std::uint8_t* regionOf(std::uint32_t event) const {
    return raw.regional ? inRegion + std::size_t{event} * phase1::modules : nullptr;
  }
  __device__ FedCabling cabling(std::uint32_t event, std::uint32_t fedIndex) const {
    return {settings.cabling, fedIndex, settings.ignoredChips, regionOf(event)};
  }
  template <class Report>
  __device__ Payload check(std::uint32_t event, const FedFragments::Row& fragment, Report report) const {
    return checkFragment(raw.bytes[event].byte().data() + fragment.offset, fragment.size, fragment.fed, report);
  }

  Phase1Settings settings;
  RawBatch raw;
  FedSlice* slices;
  std::uint8_t* inRegion;
  std::uint32_t* digisInEvent;
  std::uint32_t* errorsInEvent;
  PerModule pixelsInModule;
};

/// A payload's word, or 0 past its end. A word of 0 is neither a pixel nor an error.
__device__ std::uint32_t wordAt(Payload payload, std::size_t index) {
  if (index >= payload.words) return 0;
  const bool isAligned = reinterpret_cast<std::uintptr_t>(payload.bytes) % sizeof(std::uint32_t) == 0;
  if (isAligned) return reinterpret_cast<const std::uint32_t*>(payload.bytes)[index];
  const std::uint8_t* bytes = payload.bytes + sizeof(std::uint32_t) * index;
  return bytes[0] | (bytes[1] << 8) | (bytes[2] << 16) | (std::uint32_t{bytes[3]} << 24);
}

/// The whole block sets the flags of the modules in an event's region.
__device__ void markRegion(View<const Region> region, std::uint8_t* flags) {
  for (std::uint32_t module = threadIdx.x; module < phase1::modules; module += fedThreads) flags[module] = 0;
  __syncthreads();
  for (std::uint32_t i = threadIdx.x; i < region.rows(); i += fedThreads) {
    if (region.module(i) < phase1::modules) flags[region.module(i)] = 1;
  }
}

constexpr std::uint32_t absentFed = 0xFFFF'FFFF;

/// The whole block finds each pixel FED's row in an event's table of fragments, or absentFed.
__device__ void findFragments(const RawBatch& raw, std::uint32_t event, std::uint32_t* rowOfFed) {
  if (threadIdx.x < phase1::feds) rowOfFed[threadIdx.x] = absentFed;
  __syncthreads();
  const View<const FedFragments> fragments = raw.fragments[event];
  for (std::uint32_t i = threadIdx.x; i < fragments.rows(); i += fedThreads) {
    const FedFragments::Row fragment = fragments[i];
    if (!isPixelFed(fragment.fed)) continue;
    if (!liesWithin(fragment, raw.bytes[event].rows())) {
      raw.invalidFragments.raise();
      continue;
    }
    const std::uint32_t earlierRow = atomicExch(rowOfFed + (fragment.fed - phase1::firstFed), i);
    if (earlierRow != absentFed) raw.invalidFragments.raise();
  }
}

/// Takes the raw data. Gives each FED's slice, and each event's numbers of digis and of fragment errors. It also
/// clears the counts of pixels. A block takes an event, and a thread takes a FED.
__global__ void checkFragments(Unpacking job) {
  const std::uint32_t event = blockIdx.x;
  const std::uint32_t fedIndex = threadIdx.x;
  __shared__ std::uint32_t rowOfFed[phase1::feds];
  __shared__ std::uint32_t errors;

  if (threadIdx.x == 0) errors = 0;
  for (std::uint32_t module = threadIdx.x; module < phase1::modules; module += fedThreads) {
    job.pixelsInModule[event][module] = 0;
  }
  std::uint8_t* inRegion = job.regionOf(event);
  if (inRegion != nullptr) markRegion(job.raw.region[event], inRegion);
  findFragments(job.raw, event, rowOfFed);
  __syncthreads();

  const ChipLookup& cabling = job.settings.cabling;
  const bool isFed = fedIndex < cabling.feds;
  const bool isWanted = isFed && (inRegion == nullptr || cabling.readsAny(fedIndex, inRegion));
  const std::uint32_t row = isWanted ? rowOfFed[cabling.fedIds[fedIndex] - phase1::firstFed] : absentFed;
  FedSlice slice{};
  if (row != absentFed) {
    slice.fragment = job.raw.fragments[event][row];
    slice.payload = job.check(event, slice.fragment, [&](FedErrorType, std::uint64_t) { ++slice.errors; });
    if (slice.errors != 0) atomicAdd(&errors, slice.errors);
  }
  gpu::detail::RunningSum<fedThreads> words;
  slice.firstDigi = words.add(slice.payload.words);
  if (isFed) job.slicesOf(event)[fedIndex] = slice;
  if (threadIdx.x == 0) {
    job.digisInEvent[event] = words.total();
    job.errorsInEvent[event] = errors;
  }
}

/// The digi of a word that is a pixel. A dead or noisy pixel gets neither a module nor a charge.
__device__ Digis::Row digiOf(const DecodedWord& pixel, std::uint32_t adc, std::uint32_t detId,
                             const Phase1Settings& settings) {
  Digis::Row digi = noDigi;
  digi.xx = pixel.row;
  digi.yy = pixel.column;
  digi.pdigi = PackedDigi::of(pixel.row, pixel.column, adc).bits;
  digi.rawIdArr = detId;
  const std::uint32_t gainCodes = settings.gains[Gains::cellOf(pixel.module, pixel.row, pixel.column)];
  if (settings.scale.removes(gainCodes)) return digi;
  if (settings.noisy.contains(pixel.module, pixel.row, pixel.column)) return digi;
  const bool isLayer1 = pixel.module < phase1::innermostModules;
  digi.moduleInd = pixel.module;
  digi.adc = gpuCalibPixel::calibDigis(adc, gainCodes, isLayer1, settings.scale, settings.clustering.thresholds);
  return digi;
}

/// Takes the slices with their counts of errors, and gives the table of errors. A warp takes one FED of one event.
/// Errors are rare, so it decodes the FED's words again, which is cheaper than a note for every word.
__global__ void listErrors(Unpacking job, BatchView<FedErrors> output) {
  const std::uint32_t event = blockIdx.y;
  const std::uint32_t fedIndex = blockIdx.x * (fedThreads / warp::lanes) + warp::index();
  const FedSlice* slices = job.slicesOf(event);
  const bool hasErrors = fedIndex < job.settings.cabling.feds && slices[fedIndex].errors != 0;
  // The first FED's warp lays the table out, even if it has no errors.
  if (!hasErrors && fedIndex != 0) return;
  const Placement place = placeRows(output, job.errorsInEvent, event, fedIndex == 0 && warp::lane() == 0);
  if (!hasErrors || !place.fits) return;

  std::uint32_t errorsOfEarlierFeds = 0;
  for (std::uint32_t i = warp::lane(); i < fedIndex; i += warp::lanes) errorsOfEarlierFeds += slices[i].errors;
  const View<FedErrors> errors = output.from(place.first + gpu::detail::warpSum(errorsOfEarlierFeds));

  const FedSlice slice = slices[fedIndex];
  std::uint32_t written = 0;
  job.check(event, slice.fragment, [&](FedErrorType type, std::uint64_t word) {
    const FedErrors::Row error{slice.fragment.fed, static_cast<std::uint32_t>(type), noDetector, word};
    if (warp::lane() == 0) errors.set(written, error);
    ++written;
  });

  const FedCabling cabling = job.cabling(event, fedIndex);
  for (std::uint32_t first = 0; first < slice.payload.words && written < slice.errors; first += warp::lanes) {
    const FedErrors::Row error = errorOf(wordAt(slice.payload, first + warp::lane()), cabling);
    const warp::PrefixSum found = warp::count(error.type != 0);
    if (error.type != 0) errors.set(written + found.before, error);
    written += found.total;
  }
}

}  // namespace

namespace pixelgpudetails {

/// Takes the slices. Gives a calibrated digi for each word, and counts each module's pixels and each FED's errors.
/// A block takes one FED of one event, and a thread one word at a time.
static __global__ void __launch_bounds__(wordThreads) RawToDigi_kernel(Unpacking job, BatchView<Digis> output) {
  const std::uint32_t event = blockIdx.y;
  const std::uint32_t fedIndex = blockIdx.x;
  FedSlice& slice = job.slicesOf(event)[fedIndex];
  const Payload payload = slice.payload;
  const std::uint32_t firstOfWarp = warp::index() * warp::lanes;
  // The first warp stays even without words, because it may have to lay the table out.
  if (warp::index() > 0 && firstOfWarp >= payload.words) return;
  const Placement place = placeRows(output, job.digisInEvent, event, fedIndex == 0 && threadIdx.x == 0);
  if (!place.fits) return;

  const FedCabling cabling = job.cabling(event, fedIndex);
  const View<Digis> digis = output.from(place.first + slice.firstDigi);
  std::uint32_t errors = 0;
  for (std::uint32_t first = firstOfWarp; first < payload.words; first += wordThreads) {
    const std::uint32_t index = first + warp::lane();
    const std::uint32_t word = wordAt(payload, index);
    const ChipEntry entry = cabling.entries[chipEntryOf(word)];
    const DecodedWord pixel = decodeWord(word, cabling.inRegion(entry.chip), cabling.ignoredChips);
    Digis::Row digi = noDigi;
    if (pixel.mask != 0) {
      digi = digiOf(pixel, adcOf(word), entry.detId, job.settings);
    } else if (errorOf(word, cabling).type != 0) {
      ++errors;
    }
    digi.clus = countPixel(job.pixelsInModule[event], digi.moduleInd);
    if (index < payload.words) digis.set(index, digi);
  }
  if (errors == 0) return;
  atomicAdd(&slice.errors, errors);
  atomicAdd(job.errorsInEvent + event, errors);
}

}  // namespace pixelgpudetails

PerModule detail::unpackAsync(const Phase1Settings& settings, const RawBatch& raw, BatchView<Digis> digis,
                              BatchView<FedErrors> errors, GpuContext context) {
  const std::uint32_t events = raw.bytes.events();
  const std::uint32_t feds = settings.cabling.feds;
  Arena& arena = context.arena;
  const Unpacking job{
      .settings = settings,
      .raw = raw,
      .slices = arena.array<FedSlice>(std::size_t{events} * feds),
      .inRegion = raw.regional ? arena.array<std::uint8_t>(std::size_t{events} * phase1::modules) : nullptr,
      .digisInEvent = arena.array<std::uint32_t>(events),
      .errorsInEvent = arena.array<std::uint32_t>(events),
      .pixelsInModule = PerModule(arena, events, phase1::modules)};
  const std::uint32_t errorBlocks = gpu::blocksFor(feds * warp::lanes, fedThreads);
  gpu::launch(checkFragments, events, fedThreads, context.stream, job);
  gpu::launch(pixelgpudetails::RawToDigi_kernel, {feds, events}, wordThreads, context.stream, job, digis);
  gpu::launch(listErrors, {errorBlocks, events}, fedThreads, context.stream, job, errors);
  return job.pixelsInModule;
}

}  // namespace pixreco
