#include "Masks.h"

#include <fmt/format.h>

#include <set>

#include <pixreco/io/TextTable.h>

namespace pixreco {
namespace {

const std::vector<std::string> pixelKeys = {"module", "row", "col"}, chipKeys = {"module", "chip"};

Setting checked(const Setting& setting, const std::vector<std::string>& keys) {
  setting.allowOnly(keys);
  for (const std::string& key : keys) setting.at(key).as<std::int64_t>();
  return setting;
}

/// Calls use(get) for each entry of the list and each row of the file, where get(key, limit) gives a number below
/// the limit or fails at the right place.
template <class Entry, class Use>
void forEachEntry(std::span<const Entry> listed, const std::optional<std::string>& file, const JobInfo& job,
                  const std::vector<std::string>& keys, Use use) {
  for (const MaskEntry& entry : listed) {
    use([&](const char* key, std::uint32_t limit) {
      const auto value = entry.setting.at(key).as<std::int64_t>();
      if (value < 0 || value >= limit)
        entry.setting.at(key).fail(fmt::format("{} is out of range: it must be from 0 to {}", value, limit - 1));
      return static_cast<std::uint16_t>(value);
    });
  }
  if (!file) return;
  for (TextTable table(job.inputPath(*file), keys); table.next();) {
    use([&](const char* key, std::uint32_t limit) {
      return static_cast<std::uint16_t>(table.whole(table.column(key), limit - 1));
    });
  }
}

}  // namespace

NoisyPixel NoisyPixel::read(const Setting& setting) { return {checked(setting, pixelKeys)}; }
BadChip BadChip::read(const Setting& setting) { return {checked(setting, chipKeys)}; }

PixelSet readNoisyPixels(std::span<const NoisyPixel> listed, const std::optional<std::string>& file, const JobInfo& job,
                         std::uint32_t modules, const std::function<ModuleShape(std::uint32_t module)>& shapeOf) {
  std::vector<PixelAddress> pixels;
  forEachEntry(listed, file, job, pixelKeys, [&](auto get) {
    const std::uint16_t module = get("module", modules);
    pixels.push_back({module, get("row", shapeOf(module).rows), get("col", shapeOf(module).columns)});
  });
  return PixelSet(std::move(pixels));
}

Cabling withBadChips(const Cabling& cabling, std::span<const BadChip> listed, const std::optional<std::string>& file,
                     const JobInfo& job) {
  std::set<std::pair<std::uint32_t, std::uint32_t>> bad;
  forEachEntry(listed, file, job, chipKeys,
               [&](auto get) { bad.insert({get("module", phase1::modules), get("chip", phase1::chipsPerModule)}); });
  if (bad.empty()) return cabling;
  std::vector<Cabling::Chip> chips(cabling.chips().begin(), cabling.chips().end());
  for (Cabling::Chip& chip : chips) chip.skipped = chip.skipped || bad.contains({chip.module, chip.number});
  return {{cabling.fedIds().begin(), cabling.fedIds().end()}, std::move(chips)};
}

}  // namespace pixreco
