#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <stdexcept>

#include <pixreco/conditions/Phase1Numbering.h>

namespace pixreco::phase1 {
namespace {

constexpr std::array<std::uint32_t, 4> laddersInLayer = {12, 28, 44, 64};
constexpr std::uint32_t modulesInHalfLadder = 4;
constexpr std::uint32_t disksOnSide = 3;
constexpr std::uint32_t innerBlades = 22;
constexpr std::uint32_t outerBlades = 34;
constexpr std::uint32_t chipsInHalfModule = chipsPerModule / 2;

bool isFromOneTo(std::uint32_t highest, std::uint32_t value) { return value >= 1 && value <= highest; }

/// A ladder or a blade as an online name has it.
struct InHalfShell {
  char half;  ///< I for the half towards the centre of the LHC, which is at +x, and O for the other
  std::uint32_t number;
};

/// A detector id counts once around the beam, from +x on. An online name counts each half from the top down.
InHalfShell inHalfShell(std::uint32_t number, std::uint32_t inCircle) {
  const std::uint32_t beforeTop = (inCircle + 3) / 4;
  if (number <= beforeTop) return {'I', beforeTop + 1 - number};
  if (number <= beforeTop + inCircle / 2) return {'O', number - beforeTop};
  return {'I', inCircle + beforeTop + 1 - number};
}

/// A quarter of the barrel has eight sectors. The ladder and the module are those of the online name.
std::uint32_t sectorOf(std::uint32_t layer, std::uint32_t ladder, std::uint32_t module) {
  if (layer == 1) {
    // Here a sector has three modules. They are taken ladder by ladder, from the outermost module inwards.
    constexpr std::uint32_t modulesInSector = 3;
    const std::uint32_t modulesBefore = ladder * modulesInHalfLadder - module;
    return modulesBefore / modulesInSector + 1;
  }
  constexpr std::uint32_t firstLadderOfSector[3][8] = {
      {1, 3, 5, 6, 8, 10, 11, 13}, {1, 3, 6, 9, 12, 15, 18, 21}, {1, 5, 9, 13, 17, 21, 25, 29}};
  return std::ranges::count_if(firstLadderOfSector[layer - 2], [&](std::uint32_t first) { return first <= ladder; });
}

char letterOfSide(std::uint32_t side) { return side == 1 ? 'm' : 'p'; }

std::optional<ModulePlace> placeInBarrel(DetId id) {
  if (id.bits != DetId::barrel(id.layer(), id.ladder(), id.module()).bits) return std::nullopt;
  if (!isFromOneTo(laddersInLayer.size(), id.layer())) return std::nullopt;
  const std::uint32_t ladders = laddersInLayer[id.layer() - 1];
  if (!isFromOneTo(ladders, id.ladder()) || !isFromOneTo(2 * modulesInHalfLadder, id.module())) return std::nullopt;

  const std::uint32_t side = id.module() <= modulesInHalfLadder ? 1 : 2;
  const std::uint32_t fromMiddle =
      side == 1 ? modulesInHalfLadder + 1 - id.module() : id.module() - modulesInHalfLadder;
  const InHalfShell ladder = inHalfShell(id.ladder(), ladders);
  ModulePlace place{.side = side, .layer = id.layer(), .ladder = id.ladder(), .module = id.module()};
  place.onlineName =
      fmt::format("BPix_B{}{}_SEC{}_LYR{}_LDR{}F_MOD{}", letterOfSide(side), ladder.half,
                  sectorOf(id.layer(), ladder.number, fromMiddle), id.layer(), ladder.number, fromMiddle);
  return place;
}

std::optional<ModulePlace> placeInDisks(DetId id) {
  if (id.bits != DetId::endcap(id.side(), id.disk(), id.blade(), id.panel()).bits) return std::nullopt;
  if (!isFromOneTo(2, id.side()) || !isFromOneTo(disksOnSide, id.disk())) return std::nullopt;
  if (!isFromOneTo(innerBlades + outerBlades, id.blade()) || !isFromOneTo(2, id.panel())) return std::nullopt;

  const std::uint32_t ring = id.blade() <= innerBlades ? 1 : 2;
  const InHalfShell blade =
      ring == 1 ? inHalfShell(id.blade(), innerBlades) : inHalfShell(id.blade() - innerBlades, outerBlades);
  ModulePlace place{.side = id.side(), .disk = id.disk(), .ring = ring, .blade = id.blade(), .panel = id.panel()};
  place.onlineName = fmt::format("FPix_B{}{}_D{}_BLD{}_PNL{}_RNG{}", letterOfSide(id.side()), blade.half, id.disk(),
                                 blade.number, id.panel(), ring);
  return place;
}

/// Chips 0 to 7 are in the lower rows of most modules, but in the upper rows of these.
bool isTurned(DetId id) { return id.isBarrel() && (id.layer() == 1 || id.module() > modulesInHalfLadder); }

/// The chips' numbers run with the columns in the upper rows, and against them in the lower rows. This turns a chip's
/// number in its half into the number of chips to its left, and back.
std::uint32_t alongHalf(bool isUpper, std::uint32_t count) { return isUpper ? count : chipsInHalfModule - 1 - count; }

}  // namespace

std::optional<ModulePlace> placeOf(std::uint32_t detId) {
  const DetId id{detId};
  return id.isBarrel() ? placeInBarrel(id) : placeInDisks(id);
}

std::uint32_t chipOf(std::uint32_t detId, std::uint32_t row, std::uint32_t column) {
  if (row >= rows || column >= columns)
    throw std::out_of_range(fmt::format("a Phase-1 module has no pixel in row {} and column {}", row, column));
  const bool isUpper = row >= chipRows;
  const std::uint32_t firstOfHalf = isUpper != isTurned({detId}) ? chipsInHalfModule : 0;
  return firstOfHalf + alongHalf(isUpper, column / chipColumns);
}

ChipOrigin originOfChip(std::uint32_t detId, std::uint32_t chip) {
  if (chip >= chipsPerModule) throw std::out_of_range(fmt::format("a Phase-1 module has no chip {}", chip));
  const bool isUpper = (chip >= chipsInHalfModule) != isTurned({detId});
  return {.row = isUpper ? chipRows : 0, .column = alongHalf(isUpper, chip % chipsInHalfModule) * chipColumns};
}

std::optional<Cabling::Chip> readoutOf(const Cabling& cabling, std::uint32_t module, std::uint32_t row,
                                       std::uint32_t column) {
  // The word that the pixel would send has the chip's address:  | link 31-26 | ROC 25-21 | ...
  const std::optional<Cabling::Word> word = cabling.pack(module, row, column, 0);
  if (!word) return std::nullopt;
  const std::uint32_t link = word->bits >> 26;
  const std::uint32_t roc = (word->bits >> 21) & 31;
  return *std::ranges::find(cabling.chipsOnLink(word->fed, link), roc, &Cabling::Chip::roc);
}

}  // namespace pixreco::phase1
