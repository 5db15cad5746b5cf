#include "Masks.h"

#include <fmt/format.h>

#include <pixreco/framework/detail/Warning.h>
#include <pixreco/io/TextTable.h>

#include "../src/StoredDigis.h"

namespace pixreco {
namespace {

const std::vector<std::string> pixelKeys = {"module", "row", "col"};
const std::vector<std::string> chipKeys = {"module", "chip"};

/// Fails unless the setting has exactly these keys, each with a whole number.
Setting checked(const Setting& setting, const std::vector<std::string>& keys) {
  setting.allowOnly(keys);
  for (const std::string& key : keys) setting.at(key).as<std::int64_t>();
  return setting;
}

/// Calls use(get) for each entry of the list and each row of the file. get(k, limit) gives the entry's value for
/// keys[k]. If that is not below the limit, it fails and names the entry's place.
template <class Entry, class Use>
void forEachEntry(std::span<const Entry> listed, const std::optional<std::string>& file, const JobInfo& job,
                  const std::vector<std::string>& keys, Use use) {
  for (const MaskEntry& entry : listed) {
    use([&](std::size_t key, std::uint32_t limit) {
      const Setting& setting = entry.setting.at(keys[key]);
      const auto value = setting.as<std::int64_t>();
      if (value < 0 || value >= limit) {
        setting.fail(fmt::format("{} is out of range: it must be from 0 to {}", value, limit - 1));
      }
      return static_cast<std::uint16_t>(value);
    });
  }
  if (!file) return;

  TextTable table(job.inputPath(*file), keys);
  std::vector<decltype(table.column(""))> columns;
  for (const std::string& key : keys) columns.push_back(table.column(key));
  if (const std::optional<std::string> note = table.ignoredColumnsNote()) detail::warnOnce(*note);
  while (table.next()) {
    use([&](std::size_t key, std::uint32_t limit) {
      return static_cast<std::uint16_t>(table.whole(columns[key], limit - 1));
    });
  }
}

/// A module's chips are numbered around it: 0 to 7 along one half, and 8 to 15 back along the other.
std::uint32_t areaOfChip(DetId id, std::uint32_t number) {
  constexpr std::uint32_t chipsInHalf = phase1::chipsPerModule / 2;
  const bool isTurned = id.isBarrel() && (id.layer() == 1 || id.module() >= 5);
  const bool isUpper = (number >= chipsInHalf) != isTurned;
  const std::uint32_t alongHalf = isUpper ? number % chipsInHalf : chipsInHalf - 1 - number % chipsInHalf;
  return detail::chipAreaOf(isUpper ? phase1::chipRows : 0, alongHalf * phase1::chipColumns);
}

}  // namespace

NoisyPixel NoisyPixel::read(const Setting& setting) { return {checked(setting, pixelKeys)}; }
BadChip BadChip::read(const Setting& setting) { return {checked(setting, chipKeys)}; }

PixelSet readNoisyPixels(std::span<const NoisyPixel> listed, const std::optional<std::string>& file, const JobInfo& job,
                         std::span<const ModuleShape> shapes) {
  enum PixelKey { ModuleKey, RowKey, ColumnKey };
  std::vector<PixelAddress> pixels;
  forEachEntry(listed, file, job, pixelKeys, [&](auto get) {
    const std::uint16_t module = get(ModuleKey, shapes.size());
    const std::uint16_t row = get(RowKey, shapes[module].rows);
    const std::uint16_t column = get(ColumnKey, shapes[module].columns);
    pixels.push_back({module, row, column});
  });
  return PixelSet(std::move(pixels));
}

ChipSet readBadChips(std::span<const BadChip> listed, const std::optional<std::string>& file, const JobInfo& job,
                     std::uint32_t modules) {
  enum ChipKey { ModuleKey, NumberKey };
  ChipSet bad;
  forEachEntry(listed, file, job, chipKeys, [&](auto get) {
    const std::uint32_t module = get(ModuleKey, modules);
    const std::uint32_t number = get(NumberKey, phase1::chipsPerModule);
    bad.emplace(module, number);
  });
  return bad;
}

Cabling withBadChips(const Cabling& cabling, const ChipSet& bad) {
  if (bad.empty()) return cabling;
  std::vector<Cabling::Chip> chips(cabling.chips().begin(), cabling.chips().end());
  for (Cabling::Chip& chip : chips) {
    if (bad.contains({chip.module, chip.number})) chip.skipped = true;
  }
  std::vector<std::uint32_t> fedIds(cabling.fedIds().begin(), cabling.fedIds().end());
  return {std::move(fedIds), std::move(chips)};
}

detail::BadChipAreas areasOfBadChips(const Geometry& geometry, const ChipSet& bad) {
  if (bad.empty()) return detail::BadChipAreas();
  std::vector<std::uint16_t> areas(geometry.modules().size());
  for (const auto& [module, number] : bad) {
    areas[module] |= 1U << areaOfChip({geometry.modules()[module].detId}, number);
  }
  return detail::BadChipAreas(std::move(areas));
}

}  // namespace pixreco
