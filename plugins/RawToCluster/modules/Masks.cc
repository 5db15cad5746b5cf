#include "Masks.h"

#include <fmt/format.h>

#include <array>

#include <pixreco/conditions/Phase1Numbering.h>

#include "../src/StoredDigis.h"

namespace pixreco {
namespace {

const std::vector<PartKeys> pixelParts = {{"row", "col"}};
const std::vector<PartKeys> chipParts = {{"chip"}, {"row", "col"}};

/// A whole module in noisyPixels takes 10 bytes for each of its pixels.
constexpr std::uint64_t mostPixelsOfWholeModules = 50'000'000;

/// Fails unless the setting has only the keys of a mask, each with a whole number.
Setting checked(const Setting& setting, const std::vector<PartKeys>& parts) {
  setting.allowOnly(maskKeys(parts));
  for (const Setting& value : setting.entries()) value.as<std::int64_t>();
  return setting;
}

template <class Entry>
void forEachEntry(std::span<const Entry> listed, const std::optional<std::string>& file, const JobInfo& job,
                  const std::vector<PartKeys>& parts, const std::function<void(const MaskRow&)>& use) {
  for (const MaskEntry& entry : listed) use(MaskRow(entry.setting));
  if (file) forEachMaskRow(job.inputPath(*file), parts, use);
}

/// Gives nothing if the entry names the whole module.
std::optional<std::uint32_t> chipNamedBy(const MaskRow& entry, const ModuleList& modules, std::uint32_t module) {
  const std::optional<std::uint32_t> number = entry.find("chip", phase1::chipsPerModule - 1);
  const std::optional<MaskRow::Pixel> pixel = entry.pixel(modules.shapes[module]);
  if (!pixel) return number;
  const std::uint32_t ofPixel = phase1::chipOf(modules.detIds[module], pixel->row, pixel->column);
  if (number && *number != ofPixel)
    entry.fail(
        fmt::format("row {} and col {} are in chip {}, not in chip {}", pixel->row, pixel->column, ofPixel, *number));
  return ofPixel;
}

bool gainsRemoveAllOf(const Gains& gains, const Cabling::Chip& chip) {
  const phase1::ChipOrigin origin = phase1::originOfChip(chip.detId, chip.number);
  for (std::uint32_t column = origin.column; column < origin.column + phase1::chipColumns; ++column) {
    if (!gains.scale().removes(gains.codes()[Gains::cellOf(chip.module, origin.row, column)])) return false;
  }
  return true;
}

}  // namespace

NoisyPixel NoisyPixel::read(const Setting& setting) { return {checked(setting, pixelParts)}; }
BadChip BadChip::read(const Setting& setting) { return {checked(setting, chipParts)}; }

detail::MaskedPixels readNoisyPixels(std::span<const NoisyPixel> listed, const std::optional<std::string>& file,
                                     const JobInfo& job, const ModuleList& modules) {
  detail::MaskedPixels masked;
  std::uint64_t pixelsOfWholeModules = 0;
  forEachEntry(listed, file, job, pixelParts, [&](const MaskRow& entry) {
    const auto module = static_cast<std::uint16_t>(entry.module(modules));
    const ModuleShape& shape = modules.shapes[module];
    if (const std::optional<MaskRow::Pixel> pixel = entry.pixel(shape)) {
      masked.pixels.insert({module, pixel->row, pixel->column});
    } else if (!masked.wholeModules.contains(module)) {
      masked.wholeModules.insert(module);
      pixelsOfWholeModules += std::uint64_t{shape.rows} * shape.columns;
      if (pixelsOfWholeModules > mostPixelsOfWholeModules)
        entry.fail(
            fmt::format("the whole modules of a pixel mask may have at most {} pixels", mostPixelsOfWholeModules));
    }
  });
  return masked;
}

PixelSet pixelSetOf(const detail::MaskedPixels& masked, std::span<const ModuleShape> shapes) {
  std::vector<PixelAddress> pixels;
  for (const auto& [module, row, column] : masked.pixels) pixels.push_back({module, row, column});
  for (const std::uint32_t module : masked.wholeModules) {
    for (std::uint16_t column = 0; column < shapes[module].columns; ++column) {
      for (std::uint16_t row = 0; row < shapes[module].rows; ++row)
        pixels.push_back({static_cast<std::uint16_t>(module), row, column});
    }
  }
  return PixelSet(std::move(pixels));
}

ChipSet readBadChips(std::span<const BadChip> listed, const std::optional<std::string>& file, const JobInfo& job,
                     const ModuleList& modules) {
  ChipSet bad;
  forEachEntry(listed, file, job, chipParts, [&](const MaskRow& entry) {
    const std::uint32_t module = entry.module(modules);
    if (const std::optional<std::uint32_t> chip = chipNamedBy(entry, modules, module)) {
      bad.insert({module, *chip});
      return;
    }
    for (std::uint32_t chip = 0; chip < phase1::chipsPerModule; ++chip) bad.insert({module, chip});
  });
  return bad;
}

ChipSet unreadChips(const Cabling& cabling, const Gains& gains, bool useQuality) {
  const std::set<std::uint32_t> unpackedFeds(cabling.fedIds().begin(), cabling.fedIds().end());
  std::vector<std::array<bool, phase1::chipsPerModule>> isRead(phase1::modules);
  for (const Cabling::Chip& chip : cabling.chips()) {
    const bool isIgnored = chip.skipped || (chip.bad && useQuality) || !unpackedFeds.contains(chip.fed);
    if (!isIgnored && !gainsRemoveAllOf(gains, chip)) isRead[chip.module][chip.number] = true;
  }
  ChipSet unread;
  for (std::uint32_t module = 0; module < phase1::modules; ++module) {
    for (std::uint32_t chip = 0; chip < phase1::chipsPerModule; ++chip) {
      if (!isRead[module][chip]) unread.insert({module, chip});
    }
  }
  return unread;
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
    const phase1::ChipOrigin origin = phase1::originOfChip(geometry.modules()[module].detId, number);
    areas[module] |= 1U << detail::chipAreaOf(origin.row, origin.column);
  }
  return detail::BadChipAreas(std::move(areas));
}

}  // namespace pixreco
