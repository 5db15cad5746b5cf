#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <stdexcept>

#include <pixreco/DataFormats/FedErrors.h>
#include <pixreco/conditions/Cabling.h>
#include <pixreco/conditions/Phase1Numbering.h>

namespace pixreco {
namespace {

using detail::ChipBits;
using detail::ChipLookup;

auto addressOf(const Cabling::Chip& chip) { return std::tuple(chip.fed, chip.link, chip.roc); }

constexpr std::uint32_t chipsPerHalf = phase1::chipsPerModule / 2;

bool isPixelFed(std::uint32_t fed) { return fed >= phase1::firstFed && fed < phase1::firstFed + phase1::feds; }

ChipBits bitsOf(const Cabling::Chip& chip) {
  const DetId id{chip.detId};
  const bool innermost = id.isBarrel() && id.layer() == 1;
  const phase1::ChipOrigin origin = phase1::originOfChip(chip.detId, chip.number);

  std::uint32_t bits = chip.module | (origin.column << ChipBits::firstColumnShift);
  if (origin.row > 0) bits |= ChipBits::upper;
  if (innermost) bits |= ChipBits::innermost;
  if (chip.bad) bits |= ChipBits::bad;
  if (chip.skipped) bits |= ChipBits::skipped;
  return {bits};
}

/// Numbers the places where a chip can be, through all modules.
std::size_t placeOf(std::uint32_t module, bool upper, std::uint32_t column) {
  return module * phase1::chipsPerModule + (upper ? chipsPerHalf : 0) + column / phase1::chipColumns;
}

/// The 13 bits with which a chip names one of its pixels.
///
///     innermost layer:  | column 12-7 | row 6-0 |
///     other chips:      | double column 12-8 | pixel 7-0 |
///
/// A double column's pixels are numbered from side to side, beginning with 2 at the chip's last row.
std::uint32_t pixelAddress(bool innermost, std::uint32_t rowInChip, std::uint32_t columnInChip) {
  if (innermost) return (columnInChip << 7) | rowInChip;
  const std::uint32_t doubleColumn = columnInChip / 2;
  const std::uint32_t pixel = 2 * (phase1::chipRows - rowInChip) + columnInChip % 2;
  return (doubleColumn << 8) | pixel;
}

void check(const Cabling::Chip& chip, const Cabling::Chip* previous) {
  const auto fail = [&](const std::string& cause) {
    throw std::invalid_argument(fmt::format("FED {}, link {}, chip {}: {}", chip.fed, chip.link, chip.roc, cause));
  };
  if (!isPixelFed(chip.fed) || ChipLookup::entry(chip.link, chip.roc) == 0) fail("there is no such address");
  if (previous != nullptr && addressOf(*previous) == addressOf(chip)) fail("the address is listed twice");
  if (chip.module >= phase1::modules)
    fail(fmt::format("module index {} is not below {}", chip.module, phase1::modules));
  if (chip.number >= phase1::chipsPerModule)
    fail(fmt::format("its number in the module, {}, is not below {}", chip.number, phase1::chipsPerModule));
  if (chip.detId == noDetector) fail(fmt::format("{} is no detector id", chip.detId));
}

}  // namespace

Cabling::Cabling(std::vector<std::uint32_t> fedIds, std::vector<Chip> chips)
    : chips_(std::move(chips)),
      chipAt_(std::size_t{phase1::modules} * phase1::chipsPerModule, -1),
      fedIds_(std::move(fedIds)) {
  std::set<std::uint32_t> seen;
  for (const std::uint32_t fed : fedIds_.host()) {
    if (!isPixelFed(fed)) throw std::invalid_argument(fmt::format("{} is not the id of a pixel FED", fed));
    const bool isNew = seen.insert(fed).second;
    if (!isNew) throw std::invalid_argument(fmt::format("FED {} is listed twice", fed));
  }
  std::ranges::sort(chips_, {}, addressOf);
  for (std::size_t i = 0; i < chips_.size(); ++i) {
    check(chips_[i], i > 0 ? &chips_[i - 1] : nullptr);
    const ChipBits bits = bitsOf(chips_[i]);
    chipAt_[placeOf(bits.module(), bits.is(ChipBits::upper), bits.firstColumn())] = static_cast<std::int32_t>(i);
  }
  buildLookup();
}

void Cabling::buildLookup() {
  std::vector<detail::ChipEntry> entries(fedIds_.size() * ChipLookup::entriesPerFed,
                                         {{ChipBits::uncabled}, noDetector});
  std::vector<std::uint32_t> fedModuleStart = {0};
  std::vector<std::uint32_t> fedModules;
  for (std::size_t index = 0; index < fedIds_.size(); ++index) {
    std::set<std::uint32_t> modulesOfFed;
    for (const Chip& chip : std::ranges::equal_range(chips_, fedIds_[index], {}, &Chip::fed)) {
      entries[index * ChipLookup::entriesPerFed + ChipLookup::entry(chip.link, chip.roc)] = {bitsOf(chip), chip.detId};
      modulesOfFed.insert(chip.module);
    }
    fedModules.insert(fedModules.end(), modulesOfFed.begin(), modulesOfFed.end());
    fedModuleStart.push_back(fedModules.size());
  }
  entries_ = Mirrored(std::move(entries));
  fedModuleStart_ = Mirrored(std::move(fedModuleStart));
  fedModules_ = Mirrored(std::move(fedModules));
}

std::span<const Cabling::Chip> Cabling::chipsOnLink(std::uint32_t fed, std::uint32_t link) const {
  return std::ranges::equal_range(chips_, std::pair(fed, link), {},
                                  [](const Chip& chip) { return std::pair(chip.fed, chip.link); });
}

std::optional<Cabling::Word> Cabling::pack(std::uint32_t module, std::uint32_t row, std::uint32_t column,
                                           std::uint8_t adc) const {
  if (module >= phase1::modules || row >= phase1::rows || column >= phase1::columns) return std::nullopt;
  const bool upper = row >= phase1::chipRows;
  const std::int32_t index = chipAt_[placeOf(module, upper, column)];
  if (index < 0) return std::nullopt;
  const Chip& chip = chips_[index];
  const std::uint32_t rowInChip = upper ? phase1::rows - 1 - row : row;
  const std::uint32_t fromLeftEdge = column % phase1::chipColumns;
  const std::uint32_t columnInChip = upper ? fromLeftEdge : phase1::chipColumns - 1 - fromLeftEdge;
  const std::uint32_t address = pixelAddress(bitsOf(chip).is(ChipBits::innermost), rowInChip, columnInChip);
  // | link 31-26 | ROC 25-21 | address 20-8 | ADC 7-0 |
  return Word{chip.fed, (chip.link << 26) | (chip.roc << 21) | (address << 8) | adc};
}

ChipLookup lookupOf(const Cabling& cabling, Memory memory) {
  return {.feds = static_cast<std::uint32_t>(cabling.fedIds_.size()),
          .fedIds = cabling.fedIds_.in(memory),
          .entries = cabling.entries_.in(memory),
          .fedModuleStart = cabling.fedModuleStart_.in(memory),
          .fedModules = cabling.fedModules_.in(memory)};
}

}  // namespace pixreco
