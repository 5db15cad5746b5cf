#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include <pixreco/conditions/StandaloneFiles.h>
#include <pixreco/io/InputFile.h>

#include "Plausible.h"
#include "StandaloneLayout.h"

namespace pixreco::standalone {
namespace {

namespace fs = std::filesystem;

/// Reads a file from front to back.
class Reader : public InputFile {
 public:
  using InputFile::InputFile;

  template <class T>
  std::vector<T> take(std::size_t count, const char* what) {
    std::vector<T> values = read<T>(offset_, count, what);
    offset_ += count * sizeof(T);
    return values;
  }

  void expectEnd() const {
    if (offset_ < size())
      failAt(offset_, fmt::format("the file should end here, but has {} bytes more", size() - offset_));
  }

  /// Runs a constructor's checks, and blames this file for what they find.
  template <class Make>
  auto checked(Make make) const {
    try {
      return make();
    } catch (const std::invalid_argument& error) {
      fail(error.what());
    }
  }

 private:
  std::uint64_t offset_ = 0;
};

std::vector<std::uint32_t> readFedIds(const fs::path& path) {
  constexpr std::uint32_t pilotBlade = 40;  // This FED read a prototype, which is not part of the detector.
  Reader file(path);
  const std::uint32_t count = file.take<std::uint32_t>(1, "the number of FEDs")[0];
  std::vector<std::uint32_t> ids = file.take<std::uint32_t>(count, "the FED ids");
  file.expectEnd();
  std::erase(ids, pilotBlade);
  if (ids.empty()) file.fail("it lists no pixel FED");
  // The ids are checked on their own, so that a message names this file and not the cabling map.
  file.checked([&] { return Cabling(ids, {}); });
  return ids;
}

/// The data sets mark an empty slot with any of these detector ids.
bool isCabled(std::uint32_t detId) { return detId != 0 && detId != 9999 && detId != 65534; }

Cabling::Chip chipInSlot(const CablingLayout& table, std::span<const std::uint8_t> skipFlags, std::uint32_t slot) {
  const std::uint32_t fedIndex = (slot - 1) / CablingLayout::slotsPerFed;
  const std::uint32_t inFed = (slot - 1) % CablingLayout::slotsPerFed;
  return {.fed = phase1::firstFed + fedIndex,
          .link = inFed / phase1::chipsPerLink + 1,
          .roc = inFed % phase1::chipsPerLink + 1,
          .detId = table.detId[slot],
          .module = table.module[slot],
          .number = table.number[slot],
          .bad = table.bad[slot] != 0,
          .skipped = slot < skipFlags.size() && skipFlags[slot] != 0};
}

/// A column has the gain and the pedestal of its lower half, and then those of its upper half.
constexpr std::size_t codesPerColumn = 4;

/// Checks a module's range of gain codes. Returns the distance in bytes between its columns.
std::size_t columnStride(const Reader& file, std::uint32_t module, const GainLayout::Range& range, std::size_t bytes) {
  const auto fail = [&](const char* cause) {
    file.fail(fmt::format("module {}: its range, bytes {} to {} of {} for {} columns, {}", module, range.begin,
                          range.end, bytes, range.columns, cause));
  };
  if (range.begin > range.end || range.end > bytes) fail("is out of bounds");
  if (range.columns < std::int32_t{phase1::columns}) fail("has too few columns");
  const std::size_t length = range.end - range.begin;
  const std::size_t stride = length / range.columns;
  if (stride < codesPerColumn || length % range.columns != 0) fail("does not give each column its four codes");
  return stride;
}

ModuleGeometry moduleOfRecord(const GeometryHead& head, const GeometryRecord& record, std::uint32_t layer) {
  const auto axis = [&](int i, std::uint32_t pixels, float pitch, const float(&sigma)[3]) {
    return ModuleGeometry::Axis{.pixels = pixels,
                                .pitch = pitch,
                                .shift = record.shift[i],
                                .chargeWidth = record.chargeWidth[i],
                                .origin = record.origin[i],
                                .sigma = {sigma[0], sigma[1], sigma[2]}};
  };
  ModuleGeometry module{.detId = record.detId,
                        .layer = layer,
                        .barrel = record.barrel != 0,
                        .x = axis(0, phase1::rows, head.pitchX, record.sigmaX),
                        .y = axis(1, phase1::columns, head.pitchY, record.sigmaY),
                        .thickness = record.barrel != 0 ? head.barrelThickness : head.endcapThickness,
                        .originZ = record.origin[2]};
  std::memcpy(module.position, record.position, sizeof module.position);
  std::memcpy(module.rotation, record.rotation, sizeof module.rotation);
  return module;
}

}  // namespace

Cabling readCabling(const fs::path& cablingMap, const fs::path& fedIds) {
  Reader file(cablingMap);
  // The table is too large for the stack, so it stays in its vector.
  const std::vector<CablingLayout> storage = file.take<CablingLayout>(1, "the cabling table");
  const CablingLayout& table = storage[0];
  const std::vector<std::uint8_t> skip = file.take<std::uint8_t>(table.skipFlags, "the flags of skipped chips");
  file.expectEnd();
  if (table.highestSlot > CablingLayout::slots) {
    file.fail(fmt::format("byte {}: the highest slot, {}, is past the table's {}", offsetof(CablingLayout, highestSlot),
                          table.highestSlot, CablingLayout::slots));
  }

  std::vector<Cabling::Chip> chips;
  for (std::uint32_t slot = 1; slot <= table.highestSlot && slot < CablingLayout::slots; ++slot) {
    if (isCabled(table.detId[slot])) chips.push_back(chipInSlot(table, skip, slot));
  }
  if (chips.empty()) file.fail("no slot is cabled");
  return file.checked([&] { return Cabling(readFedIds(fedIds), std::move(chips)); });
}

Gains readGains(const fs::path& gain) {
  Reader file(gain);
  const GainLayout head = file.take<GainLayout>(1, "the module ranges and the scale")[0];
  const std::vector<std::uint8_t> bytes = file.take<std::uint8_t>(head.codeBytes, "the codes");
  file.expectEnd();
  if (head.rowsPerBlock != phase1::chipRows) {
    file.fail(fmt::format("byte {}: a block has {} rows, not {}", offsetof(GainLayout, rowsPerBlock), head.rowsPerBlock,
                          phase1::chipRows));
  }

  std::vector<std::uint16_t> codes(Gains::cells);
  for (std::uint32_t module = 0; module < phase1::modules; ++module) {
    const GainLayout::Range& range = head.ranges[module];
    const std::size_t stride = columnStride(file, module, range, bytes.size());
    for (std::uint32_t column = 0; column < phase1::columns; ++column)
      std::memcpy(&codes[Gains::cellOf(module, 0, column)], &bytes[range.begin + column * stride], codesPerColumn);
  }
  const Gains::Scale scale{head.minPedestal, head.pedestalStep, head.minGain,
                           head.gainStep,    head.deadFlag,     head.noisyFlag};
  return file.checked([&] { return Gains(scale, std::move(codes)); });
}

Geometry readGeometry(const fs::path& cpefast) {
  Reader file(cpefast);
  const GeometryHead head = file.take<GeometryHead>(1, "the common parameters")[0];
  if (head.modules != phase1::modules) {
    file.fail(fmt::format("byte {}: there are {} modules, not {}", offsetof(GeometryHead, modules), head.modules,
                          phase1::modules));
  }
  const std::vector<GeometryRecord> records = file.take<GeometryRecord>(head.modules, "the module records");
  const GeometryTail tail = file.take<GeometryTail>(1, "the ladder and layer tables")[0];
  file.expectEnd();
  if (tail.layerStart != phase1::layerStart) {
    file.fail(fmt::format("the layers begin at modules {}, which is not the Phase-1 detector",
                          fmt::join(tail.layerStart, ", ")));
  }

  std::vector<ModuleGeometry> modules;
  for (std::uint32_t layer = 0; layer + 1 < phase1::layerStart.size(); ++layer) {
    for (std::uint32_t module = phase1::layerStart[layer]; module < phase1::layerStart[layer + 1]; ++module)
      modules.push_back(moduleOfRecord(head, records[module], layer));
  }
  return file.checked([&] { return Geometry(Geometry::Sensors::Phase1, std::move(modules)); });
}

BeamSpot readBeamSpot(const fs::path& beamspot) {
  Reader file(beamspot);
  const BeamSpotLayout spot = file.take<BeamSpotLayout>(1, "the beam spot")[0];
  file.expectEnd();
  return file.checked([&] {
    checkPlausible("x", spot.x);
    checkPlausible("y", spot.y);
    checkPlausible("z", spot.z);
    return BeamSpot{spot.x, spot.y, spot.z};
  });
}

}  // namespace pixreco::standalone
