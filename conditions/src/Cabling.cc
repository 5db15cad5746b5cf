#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <stdexcept>

#include <pixreco/DataFormats/FedErrors.h>
#include <pixreco/conditions/Cabling.h>

namespace pixreco {
namespace {

using detail::ChipBits;
using detail::ChipLookup;

auto addressOf(const Cabling::Chip& chip) { return std::tuple(chip.fed, chip.link, chip.roc); }

bool isPixelFed(std::uint32_t fed) { return fed - phase1::firstFed < phase1::feds; }

ChipBits bitsOf(const Cabling::Chip& chip) {
  const DetId id{chip.detId};
  const bool innermost = id.isBarrel() && id.layer() == 1;
  const bool turned = innermost || (id.isBarrel() && id.module() >= 5);  // mounted the other way round
  const bool upper = (chip.number >= 8) != turned;
  const std::uint32_t block = upper ? chip.number % 8 : 7 - chip.number % 8;
  return {chip.module | block * phase1::chipColumns << 11 | (upper ? ChipBits::upper : 0) |
          (innermost ? ChipBits::innermost : 0) | (chip.bad ? ChipBits::bad : 0) |
          (chip.skipped ? ChipBits::skipped : 0)};
}

std::size_t placeOf(std::uint32_t module, bool upper, std::uint32_t column) {
  return module * phase1::chipsPerModule + (upper ? 8 : 0) + column / phase1::chipColumns;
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
    if (!seen.insert(fed).second) throw std::invalid_argument(fmt::format("FED {} is listed twice", fed));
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
  std::vector<std::uint32_t> fedModuleStart = {0}, fedModules;
  for (std::size_t index = 0; index < fedIds_.size(); ++index) {
    std::set<std::uint32_t> read;
    for (const Chip& chip : std::ranges::equal_range(chips_, fedIds_[index], {}, &Chip::fed)) {
      entries[index * ChipLookup::entriesPerFed + ChipLookup::entry(chip.link, chip.roc)] = {bitsOf(chip), chip.detId};
      read.insert(chip.module);
    }
    fedModules.insert(fedModules.end(), read.begin(), read.end());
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
  const std::uint32_t r = upper ? phase1::rows - 1 - row : row;
  const std::uint32_t c = upper ? column % phase1::chipColumns : phase1::chipColumns - 1 - column % phase1::chipColumns;
  const std::uint32_t address =
      bitsOf(chip).is(ChipBits::innermost) ? c << 7 | r : c / 2 << 8 | (2 * (phase1::chipRows - r) + c % 2);
  return Word{chip.fed, chip.link << 26 | chip.roc << 21 | address << 8 | adc};
}

ChipLookup lookupOf(const Cabling& cabling, Memory memory) {
  return {static_cast<std::uint32_t>(cabling.fedIds_.size()), cabling.fedIds_.in(memory), cabling.entries_.in(memory),
          cabling.fedModuleStart_.in(memory), cabling.fedModules_.in(memory)};
}

}  // namespace pixreco
