#include "Unpack.h"

#include <algorithm>
#include <array>
#include <stdexcept>

#include "../Calibration.h"
#include "../Fragment.h"
#include "../Word.h"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "RawToCluster/src/cpu/Unpack.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace pixreco::detail::HWY_NAMESPACE {
namespace {

using gpuClustering::invalidClusterId;
using gpuClustering::invalidModuleId;

/// Words go through the stages a block at a time, which stays in the first-level cache. Each stage is a plain loop
/// over the shared arithmetic, which the compiler vectorises, with the table look-ups in loops of their own between.
struct Block {
  static constexpr std::uint32_t capacity = 512;

  std::uint32_t size, padded;  // padded with zero words to whole vectors
  alignas(64) std::uint32_t words[capacity], cells[capacity], modules[capacity];
  alignas(64) ChipEntry chips[capacity];
};

/// Plain loads are as fast as gather instructions on some processors, and far faster on the rest.
template <class LookUpOne>
HWY_INLINE void lookUp(const Block& block, LookUpOne one) {
  for (std::size_t first = 0, end = block.padded; first < end; first += 8) {
#pragma GCC unroll 8
    for (std::size_t i = 0; i < 8; ++i) one(first + i);
  }
}

void lookUpChips(Block& block, const FedCabling& cabling) {
  for (std::uint32_t i = 0; i < block.padded; ++i) block.cells[i] = chipEntryOf(block.words[i]);
  const ChipEntry* entries = cabling.entries;
  lookUp(block, [&](std::size_t i) { block.chips[i] = entries[block.cells[i]]; });
  if (cabling.region == nullptr) return;
  for (std::uint32_t i = 0; i < block.size; ++i) block.chips[i].chip = cabling.inRegion(block.chips[i].chip);
}

/// Returns whether any word but 0 was no pixel.
bool decode(Block& block, std::uint32_t ignoredChips, View<Digis> digis) {
  std::uint32_t strayBits = 0;
  const std::size_t padded = block.padded;
#pragma omp simd reduction(| : strayBits)
  for (std::size_t i = 0; i < padded; ++i) {
    const std::uint32_t word = block.words[i];
    const DecodedWord pixel = decodeWord(word, {block.chips[i].chip.bits}, ignoredChips);
    digis.xx(i) = pixel.row;
    digis.yy(i) = pixel.column;
    digis.pdigi(i) = PackedDigi::of(pixel.row, pixel.column, adcOf(word) & pixel.mask).bits;
    digis.rawIdArr(i) = block.chips[i].detId & pixel.mask;
    block.modules[i] = pixel.module | (invalidModuleId & ~pixel.mask);
    block.cells[i] = Gains::cellOf(pixel.module, pixel.row, pixel.column);
    strayBits |= word & ~pixel.mask;
  }
  return strayBits != 0;
}

void calibrateBlock(Block& block, const Phase1Settings& settings, View<Digis> digis) {
  const std::size_t padded = block.padded;
  // The gains miss the cache. In a loop that does nothing else, many of the misses overlap.
  const std::uint16_t* gains = settings.gains;
  lookUp(block, [&](std::size_t i) { block.cells[i] = gains[block.cells[i]]; });

  const Gains::Scale scale = settings.scale;
  const SiPixelClusterThresholds thresholds = settings.clustering.thresholds;
#pragma omp simd
  for (std::size_t i = 0; i < padded; ++i) {
    const std::uint32_t module = block.modules[i], codes = block.cells[i];
    const int charge = gpuCalibPixel::calibDigis(static_cast<int>(adcOf(block.words[i])), static_cast<int>(codes),
                                                 module < phase1::innermostModules, scale, thresholds);
    const std::uint32_t kept = ((module != invalidModuleId) & !scale.removes(codes)) ? ~0U : 0;
    digis.adc(i) = charge & kept;
    digis.moduleInd(i) = (module & kept) | (invalidModuleId & ~kept);
    digis.clus(i) = invalidClusterId;
  }
}

}  // namespace

void unpackPayload(const Phase1Settings& settings, const FedCabling& cabling, Payload payload, View<Digis> digis,
                   TableBuilder<FedErrors> errors) {
  constexpr std::uint32_t step = HostStorage::spareRows;
  Block block;
  for (std::uint32_t first = 0; first < payload.words; first += Block::capacity) {
    block.size = std::min(payload.words - first, Block::capacity);
    block.padded = (block.size + step - 1) / step * step;
    std::fill_n(block.words + block.padded - step, step, 0);
    std::memcpy(block.words, payload.bytes + std::size_t{4} * first, std::size_t{4} * block.size);

    lookUpChips(block, cabling);
    if (decode(block, cabling.ignoredChips, digis.slice(first, block.size))) {
      for (std::uint32_t i = 0; i < block.size; ++i) {
        if (block.modules[i] != invalidModuleId) continue;
        if (const FedErrors::Row error = errorOf(block.words[i], cabling); error.type != 0) errors.append(error);
      }
    }
    calibrateBlock(block, settings, digis.slice(first, block.size));
  }
}

void calibratePixels(const SiPixelClusterThresholds& constants, View<const Pixels> pixels, View<Digis> digis) {
  const SiPixelClusterThresholds thresholds = constants;
  const std::size_t rows = pixels.rows();
#pragma omp simd
  for (std::size_t i = 0; i < rows; ++i) {
    digis.moduleInd(i) = pixels.module(i);
    digis.xx(i) = pixels.row(i);
    digis.yy(i) = pixels.col(i);
    digis.adc(i) = gpuCalibPixel::calibDigisPhase2(pixels.adc(i), thresholds);
    digis.clus(i) = invalidClusterId;
    digis.pdigi(i) = PackedDigi::of(pixels.row(i), pixels.col(i), pixels.adc(i)).bits;
  }
}

}  // namespace pixreco::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace pixreco::detail {

HWY_EXPORT(unpackPayload);
HWY_EXPORT(calibratePixels);

namespace {

void removeNoisy(const PixelMask& noisy, View<Digis> digis) {
  if (noisy.empty()) return;
  for (std::uint32_t i = 0; i < digis.rows(); ++i) {
    if (!noisy.contains(digis.moduleInd(i), digis.xx(i), digis.yy(i))) continue;
    digis.moduleInd(i) = gpuClustering::invalidModuleId;
    digis.adc(i) = 0;
  }
}

}  // namespace

void unpack(const Phase1Settings& settings, View<const FedFragments> fragments, View<const FedBytes> bytes,
            std::optional<View<const Region>> region, TableBuilder<Digis> digis, TableBuilder<FedErrors> errors) {
  std::array<FedFragments::Row, phase1::feds> byFed{};
  for (std::uint32_t i = 0; i < fragments.rows(); ++i) {
    if (isUsable(fragments[i], bytes.rows())) byFed[fragments.fed(i) - phase1::firstFed] = fragments[i];
  }
  std::array<std::uint8_t, phase1::modules> inRegion{};
  for (const std::uint16_t module : region.value_or(View<const Region>()).module()) {
    if (module < phase1::modules) inRegion[module] = 1;
  }

  for (std::uint32_t index = 0; index < settings.cabling.feds; ++index) {
    if (region && !settings.cabling.readsAny(index, inRegion.data())) continue;
    const FedCabling cabling(settings.cabling, index, settings.ignoredChips, region ? inRegion.data() : nullptr);
    const FedFragments::Row& fragment = byFed[cabling.fed - phase1::firstFed];
    const Payload payload = checkFragment(
        bytes.byte().data() + fragment.offset, fragment.size, cabling.fed, [&](FedErrorType type, std::uint64_t word) {
          errors.append({cabling.fed, static_cast<std::uint32_t>(type), noDetector, word});
        });
    const std::uint32_t first = digis.rows();
    const View<Digis> rows = digis.resize(std::size_t{first} + payload.words).slice(first, payload.words);
    HWY_DYNAMIC_DISPATCH(unpackPayload)(settings, cabling, payload, rows, errors);
  }
  removeNoisy(settings.noisy, digis.view());
}

void calibrate(const Phase2Settings& settings, View<const Pixels> pixels, TableBuilder<Digis> digis,
               TableBuilder<FedErrors> errors) {
  const View<Digis> rows = digis.resize(pixels.rows());
  HWY_DYNAMIC_DISPATCH(calibratePixels)(settings.clustering.thresholds, pixels, rows);
  for (std::uint32_t i = 0; i < pixels.rows(); ++i) {
    if (const FedErrors::Row error = errorOf(pixels[i], settings); error.type != 0) [[unlikely]] {
      errors.append(error);
      rows.set(i, noDigi);
    } else {
      rows.rawIdArr(i) = settings.modules[pixels.module(i)].detId;
    }
  }
  removeNoisy(settings.noisy, rows);
}

}  // namespace pixreco::detail
#endif
