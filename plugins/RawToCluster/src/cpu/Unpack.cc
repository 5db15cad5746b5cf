// The CPU's unpacking and calibration.
//
// A FED's words go through three stages, a block of 512 words at a time, which stays in the first-level cache:
//
//     words -> lookUpChips -> decode -> calibrateBlock -> digis
//
// Each stage is a plain loop, which the compiler vectorises with a word in each lane. The table look-ups cannot be
// vectorised well, so they have loops of their own.
#include "Unpack.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <stdexcept>

#include "../Calibration.h"
#include "../Fragment.h"
#include "../StoredDigis.h"
#include "../Word.h"

// Highway includes this file again for each instruction set, and picks one version when the program starts.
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

struct Block {
  static constexpr std::uint32_t capacity = 512;

  std::uint32_t size;
  /// The size in whole vectors. The padding is zero words, whose digis go into the table's spare rows.
  std::uint32_t padded;
  alignas(64) std::uint32_t words[capacity];
  alignas(64) std::uint32_t lookUps[capacity];  ///< An index into a table, or the value that was found there.
  alignas(64) std::uint32_t modules[capacity];
  alignas(64) ChipEntry chips[capacity];
};

/// Copies the payload's words from `first` on.
void loadWords(Block& block, Payload payload, std::uint32_t first) {
  constexpr std::uint32_t step = HostStorage::spareRows;
  constexpr std::size_t wordBytes = sizeof(std::uint32_t);
  block.size = std::min(payload.words - first, Block::capacity);
  block.padded = (block.size + step - 1) / step * step;
  std::fill_n(block.words + block.padded - step, step, 0);
  std::memcpy(block.words, payload.bytes + wordBytes * first, wordBytes * block.size);
}

/// Calls lookUpOne(i) for each word. Plain loads are as fast as gather instructions on some processors, and far faster
/// on the others.
template <class LookUpOne>
HWY_INLINE void lookUp(const Block& block, LookUpOne lookUpOne) {
  const std::size_t padded = block.padded;
  for (std::size_t first = 0; first < padded; first += 8) {
#pragma GCC unroll 8
    for (std::size_t i = 0; i < 8; ++i) lookUpOne(first + i);
  }
}

/// Fills block.chips with the cabling of each word's chip.
void lookUpChips(Block& block, const FedCabling& cabling) {
  for (std::uint32_t i = 0; i < block.padded; ++i) block.lookUps[i] = chipEntryOf(block.words[i]);
  const ChipEntry* entries = cabling.entries;
  lookUp(block, [&](std::size_t i) { block.chips[i] = entries[block.lookUps[i]]; });
  if (cabling.region == nullptr) return;
  for (std::uint32_t i = 0; i < block.size; ++i) block.chips[i].chip = cabling.inRegion(block.chips[i].chip);
}

/// Writes each digi's position and detector id. Leaves its module and its index into the gains in the block. Returns
/// whether any word may be an error, which is one that is neither a pixel nor 0.
bool decode(Block& block, std::uint32_t ignoredChips, View<Digis> digis) {
  std::uint32_t bitsOfOtherWords = 0;
  const std::size_t padded = block.padded;
#pragma omp simd reduction(| : bitsOfOtherWords)
  for (std::size_t i = 0; i < padded; ++i) {
    const std::uint32_t word = block.words[i];
    const DecodedWord pixel = decodeWord(word, {block.chips[i].chip.bits}, ignoredChips);
    digis.xx(i) = pixel.row;
    digis.yy(i) = pixel.column;
    digis.pdigi(i) = PackedDigi::of(pixel.row, pixel.column, adcOf(word) & pixel.mask).bits;
    digis.rawIdArr(i) = block.chips[i].detId & pixel.mask;
    block.modules[i] = pixel.module | (invalidModuleId & ~pixel.mask);
    block.lookUps[i] = Gains::cellOf(pixel.module, pixel.row, pixel.column);
    bitsOfOtherWords |= word & ~pixel.mask;
  }
  return bitsOfOtherWords != 0;
}

void listErrors(const Block& block, const FedCabling& cabling, TableBuilder<FedErrors> errors) {
  for (std::uint32_t i = 0; i < block.size; ++i) {
    if (block.modules[i] != invalidModuleId) continue;
    const FedErrors::Row error = errorOf(block.words[i], cabling);
    if (error.type != 0) errors.append(error);
  }
}

/// Writes each digi's charge and module. It removes the pixels of dead and noisy columns.
void calibrateBlock(Block& block, const Phase1Settings& settings, View<Digis> digis) {
  // Reading the gains misses the cache. In a loop that does nothing else, many of the misses overlap.
  const std::uint16_t* gains = settings.gains;
  lookUp(block, [&](std::size_t i) { block.lookUps[i] = gains[block.lookUps[i]]; });

  // These are copied, so that the compiler knows that writing the digis does not change them.
  const Gains::Scale scale = settings.scale;
  const SiPixelClusterThresholds thresholds = settings.clustering.thresholds;
  const std::size_t padded = block.padded;
#pragma omp simd
  for (std::size_t i = 0; i < padded; ++i) {
    const std::uint32_t module = block.modules[i];
    const std::uint32_t codes = block.lookUps[i];
    const int adc = static_cast<int>(adcOf(block.words[i]));
    const bool isLayer1 = module < phase1::innermostModules;
    const int charge = gpuCalibPixel::calibDigis(adc, static_cast<int>(codes), isLayer1, scale, thresholds);
    const bool isKept = (module != invalidModuleId) & !scale.removes(codes);
    const std::uint32_t keptMask = isKept ? ~0U : 0;
    digis.adc(i) = charge & keptMask;
    digis.moduleInd(i) = (module & keptMask) | (invalidModuleId & ~keptMask);
    digis.clus(i) = invalidClusterId;
  }
}

}  // namespace

/// `digis` has a row for each word of the payload.
void unpackPayload(const Phase1Settings& settings, const FedCabling& cabling, Payload payload, View<Digis> digis,
                   TableBuilder<FedErrors> errors) {
  Block block;
  for (std::uint32_t first = 0; first < payload.words; first += Block::capacity) {
    loadWords(block, payload, first);
    const View<Digis> rows(digis.extent_.slice(first, block.padded));
    lookUpChips(block, cabling);
    const bool mayHaveErrors = decode(block, cabling.ignoredChips, rows);
    if (mayHaveErrors) listErrors(block, cabling, errors);
    calibrateBlock(block, settings, rows);
  }
}

/// Writes every column but rawIdArr, with a pixel in each lane. It does not check the pixels.
void calibratePixels(const SiPixelClusterThresholds& constants, View<const Pixels> pixels, View<Digis> digis) {
  const SiPixelClusterThresholds thresholds = constants;  // A copy, for the same reason as in calibrateBlock.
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

/// The fragment of each pixel FED, counted from the first. That of an absent FED is all zeros.
std::array<FedFragments::Row, phase1::feds> pixelFragments(View<const FedFragments> fragments,
                                                           std::uint32_t eventBytes) {
  std::array<FedFragments::Row, phase1::feds> byFed{};
  for (std::uint32_t i = 0; i < fragments.rows(); ++i) {
    const FedFragments::Row fragment = fragments[i];
    if (!isPixelFed(fragment.fed)) continue;
    FedFragments::Row& entry = byFed[fragment.fed - phase1::firstFed];
    const bool isRepeated = entry.fed == fragment.fed;
    if (isRepeated || !liesWithin(fragment, eventBytes)) {
      throw std::invalid_argument(fmt::format("{}: FED {}", invalidFragmentTable, fragment.fed));
    }
    entry = fragment;
  }
  return byFed;
}

/// A flag for each module. A module that the detector lacks has nothing to unpack, and is left out.
std::array<std::uint8_t, phase1::modules> moduleFlags(View<const Region> region) {
  std::array<std::uint8_t, phase1::modules> flags{};
  for (const std::uint16_t module : region.module()) {
    if (module < phase1::modules) flags[module] = 1;
  }
  return flags;
}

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
  const auto byFed = pixelFragments(fragments, bytes.rows());
  const auto flags = moduleFlags(region.value_or(View<const Region>()));
  const std::uint8_t* inRegion = region ? flags.data() : nullptr;

  for (std::uint32_t fedIndex = 0; fedIndex < settings.cabling.feds; ++fedIndex) {
    if (inRegion != nullptr && !settings.cabling.readsAny(fedIndex, inRegion)) continue;
    const FedCabling cabling(settings.cabling, fedIndex, settings.ignoredChips, inRegion);
    const FedFragments::Row& fragment = byFed[cabling.fed - phase1::firstFed];
    const auto report = [&](FedErrorType type, std::uint64_t word) {
      errors.append({cabling.fed, static_cast<std::uint32_t>(type), noDetector, word});
    };
    const Payload payload = checkFragment(bytes.byte().data() + fragment.offset, fragment.size, cabling.fed, report);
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
    const FedErrors::Row error = errorOf(pixels[i], settings);
    if (error.type != 0) [[unlikely]] {
      errors.append(error);
      rows.set(i, noDigi);
    } else {
      rows.rawIdArr(i) = settings.modules[pixels.module(i)].detId;
      if (const std::optional<std::uint16_t> charge = ownChargeOf(pixels[i], settings)) rows.adc(i) = *charge;
    }
  }
  removeNoisy(settings.noisy, rows);
}

void restore(const ReclusterSettings& settings, View<const Digis> stored, TableBuilder<Digis> digis) {
  const View<Digis> rows = digis.resize(stored.rows());
  for (std::uint32_t i = 0; i < stored.rows(); ++i) {
    const RestoredDigi restored = restoreDigi(stored[i], settings);
    if (restored.fault != DigiFault::None) [[unlikely]] {
      const char* cause = restored.fault == DigiFault::NotInGeometry ? digiNotInGeometry : digiContradictsPdigi;
      throw std::invalid_argument(fmt::format("{}: digi {} has row {} and column {} in detector {}", cause, i,
                                              stored.xx(i), stored.yy(i), stored.rawIdArr(i)));
    }
    rows.set(i, restored.digi);
  }
}

}  // namespace pixreco::detail
#endif
