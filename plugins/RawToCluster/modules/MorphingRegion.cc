#include "MorphingRegion.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>

namespace pixreco {
namespace {

/// A field of a detector id. Its values count from 1.
struct IdField {
  bool isOfBarrel;
  std::uint32_t highest;
  std::function<std::uint32_t(const DetId&)> valueIn;
};

const std::map<std::string, IdField> idFields = {
    {"layer", {.isOfBarrel = true, .highest = 4, .valueIn = &DetId::layer}},
    {"ladder", {.isOfBarrel = true, .highest = 64, .valueIn = &DetId::ladder}},
    {"module", {.isOfBarrel = true, .highest = 8, .valueIn = &DetId::module}},
    {"disk", {.isOfBarrel = false, .highest = 3, .valueIn = &DetId::disk}},
    {"blade", {.isOfBarrel = false, .highest = 56, .valueIn = &DetId::blade}},
    {"side", {.isOfBarrel = false, .highest = 2, .valueIn = &DetId::side}},
    {"panel", {.isOfBarrel = false, .highest = 2, .valueIn = &DetId::panel}}};

}  // namespace

DetectorPart DetectorPart::read(const Setting& setting) {
  std::vector<std::string> names;
  for (const auto& [name, field] : idFields) names.push_back(name);
  setting.allowOnly(names);
  if (setting.entries().empty()) setting.fail("name a layer, ladder or module, or a disk, blade, side or panel");

  DetectorPart part;
  for (const Setting& entry : setting.entries()) {
    const IdField& field = idFields.at(entry.key());
    const std::string& first = setting.entries().front().key();
    if (field.isOfBarrel != idFields.at(first).isOfBarrel)
      entry.fail(fmt::format("no module has both a {} and a {}", first, entry.key()));
    if (entry.items().empty()) entry.fail("expected a number or a list of numbers");
    for (const Setting& item : entry.items()) {
      const auto value = item.as<std::uint32_t>();
      if (value < 1 || value > field.highest)
        item.fail(fmt::format("{} is out of range: it must be from 1 to {}", value, field.highest));
      part.fields[entry.key()].push_back(value);
    }
  }
  return part;
}

std::string DetectorPart::text() const {
  std::vector<std::string> entries;
  for (const auto& [name, values] : fields) entries.push_back(fmt::format("{}: [{}]", name, fmt::join(values, ", ")));
  return fmt::format("{{{}}}", fmt::join(entries, ", "));
}

bool DetectorPart::contains(DetId id) const {
  return std::ranges::all_of(fields, [&](const auto& entry) {
    const IdField& field = idFields.at(entry.first);
    return field.isOfBarrel == id.isBarrel() && std::ranges::count(entry.second, field.valueIn(id)) > 0;
  });
}

std::vector<DetectorPart> defaultMorphingRegion() {
  const DetectorPart inLayer1{.fields = {{"layer", {1}}, {"module", {1, 2, 7, 8}}}};
  const DetectorPart inLayer2{.fields = {{"layer", {2}}, {"module", {1, 8}}}};
  return {inLayer1, inLayer2};
}

ModuleSet modulesIn(const Parameter<std::vector<DetectorPart>>& parts, const Cabling& cabling) {
  std::vector<std::uint16_t> modules;
  for (const DetectorPart& part : *parts) {
    const std::size_t before = modules.size();
    for (const Cabling::Chip& chip : cabling.chips()) {
      if (part.contains({chip.detId})) modules.push_back(chip.module);
    }
    if (modules.size() == before) parts.fail(fmt::format("no cabled module is in {}", part.text()));
  }
  return ModuleSet(modules);
}

}  // namespace pixreco
