#include <algorithm>
#include <cstring>
#include <iterator>

#include <pixreco/conditions/StandaloneFiles.h>

#include "StandaloneLayout.h"

namespace pixreco::standalone {
namespace {

template <class T>
void appendAll(std::vector<std::byte>& file, const T& values) {
  std::ranges::copy(std::as_bytes(std::span(values)), std::back_inserter(file));
}

template <class T>
std::vector<std::byte> bytesOfOne(const T& value) {
  const std::span<const std::byte> bytes = std::as_bytes(std::span(&value, 1));
  return {bytes.begin(), bytes.end()};
}

std::vector<std::byte> encodeFedIds(const Cabling& cabling) {
  std::vector<std::byte> file = bytesOfOne(static_cast<std::uint32_t>(cabling.fedIds().size()));
  appendAll(file, cabling.fedIds());
  return file;
}

std::vector<std::byte> encodeCabling(const Cabling& cabling) {
  std::vector<CablingLayout> storage(1);  // The table is too large for the stack.
  CablingLayout& table = storage[0];
  table.skipFlags = CablingLayout::slots;
  std::vector<std::uint8_t> skip(table.skipFlags);
  for (const Cabling::Chip& chip : cabling.chips()) {
    const std::uint32_t slot =
        (chip.fed - phase1::firstFed) * CablingLayout::slotsPerFed + detail::ChipLookup::entry(chip.link, chip.roc);
    skip.at(slot) = chip.skipped;
    table.fed[slot] = chip.fed;
    table.link[slot] = chip.link;
    table.roc[slot] = chip.roc;
    table.detId[slot] = chip.detId;
    table.number[slot] = chip.number;
    table.module[slot] = chip.module;
    table.bad[slot] = chip.bad;
    table.highestSlot = slot;
  }
  std::vector<std::byte> file = bytesOfOne(table);
  appendAll(file, skip);
  return file;
}

std::vector<std::byte> encodeGains(const Gains& gains) {
  constexpr std::uint32_t codeValues = 253;  // The two codes above this one flag dead and noisy pixels.
  constexpr std::uint32_t moduleBytes = 2 * Gains::cells / phase1::modules;
  const Gains::Scale& scale = gains.scale();
  GainLayout head{.minPedestal = scale.minPedestal,
                  .maxPedestal = scale.pedestal(codeValues << 8),
                  .minGain = scale.minGain,
                  .maxGain = scale.gain(codeValues),
                  .pedestalStep = scale.pedestalStep,
                  .gainStep = scale.gainStep,
                  .rowsPerBlock = phase1::chipRows,
                  .codeValues = codeValues,
                  .deadFlag = scale.deadFlag,
                  .noisyFlag = scale.noisyFlag,
                  .codeBytes = 2 * Gains::cells};
  for (std::uint32_t module = 0; module < phase1::modules; ++module) {
    head.ranges[module] = {module * moduleBytes, (module + 1) * moduleBytes, phase1::columns};
  }
  std::vector<std::byte> file = bytesOfOne(head);
  appendAll(file, gains.codes().host());
  return file;
}

std::vector<std::byte> encodeGeometry(const Geometry& geometry) {
  const std::span<const ModuleGeometry> modules = geometry.modules().host();
  if (geometry.sensors() != Geometry::Sensors::Phase1 ||
      !std::ranges::equal(geometry.layerStart().host(), phase1::layerStart)) {
    throw std::invalid_argument("a data set can hold only the Phase-1 detector");
  }
  const GeometryHead head{modules.front().thickness, modules.back().thickness, modules.front().x.pitch,
                          modules.front().y.pitch, phase1::modules};
  std::vector<GeometryRecord> records;
  for (const ModuleGeometry& module : modules) {
    const DetId id{module.detId};
    GeometryRecord record{.barrel = module.barrel != 0,
                          .positiveZ = module.position[2] > 0,
                          .layerOrDisk = static_cast<std::uint16_t>(module.barrel ? id.layer() : id.disk()),
                          .index = static_cast<std::uint16_t>(records.size()),
                          .detId = module.detId,
                          .shift = {module.x.shift, module.y.shift},
                          .chargeWidth = {module.x.chargeWidth, module.y.chargeWidth},
                          .origin = {module.x.origin, module.y.origin, module.originZ}};
    std::ranges::copy(module.x.sigma, record.sigmaX);
    std::ranges::copy(module.y.sigma, record.sigmaY);
    std::ranges::copy(module.position, record.position);
    std::memcpy(record.rotation, module.rotation, sizeof record.rotation);
    records.push_back(record);
  }
  std::vector<std::byte> file = bytesOfOne(head);
  appendAll(file, records);
  appendAll(file, bytesOfOne(GeometryTail{.layerStart = phase1::layerStart}));
  return file;
}

}  // namespace

std::array<std::vector<std::byte>, fileNames.size()> encode(const Cabling& cabling, const Gains& gains,
                                                            const Geometry& geometry, const BeamSpot& beamSpot) {
  return {encodeCabling(cabling), encodeFedIds(cabling), encodeGains(gains), encodeGeometry(geometry),
          bytesOfOne(BeamSpotLayout{beamSpot.x, beamSpot.y, beamSpot.z})};
}

}  // namespace pixreco::standalone
