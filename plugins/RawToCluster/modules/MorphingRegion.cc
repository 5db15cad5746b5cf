#include "MorphingRegion.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <functional>

namespace pixreco {
namespace {

struct Field {
  bool barrel;
  std::uint32_t highest;
  std::function<std::uint32_t(const DetId&)> get;
};

const std::map<std::string, Field> idFields = {
    {"layer", {true, 4, &DetId::layer}}, {"ladder", {true, 64, &DetId::ladder}}, {"module", {true, 8, &DetId::module}},
    {"disk", {false, 3, &DetId::disk}},  {"blade", {false, 56, &DetId::blade}},  {"side", {false, 2, &DetId::side}},
    {"panel", {false, 2, &DetId::panel}}};

}  // namespace

DetectorPart DetectorPart::read(const Setting& setting) {
  std::vector<std::string> names;
  for (const auto& [name, field] : idFields) names.push_back(name);
  setting.allowOnly(names);
  if (setting.entries().empty()) setting.fail("name a layer, ladder or module, or a disk, blade, side or panel");

  DetectorPart part;
  for (const Setting& entry : setting.entries()) {
    const Field& field = idFields.at(entry.key());
    const std::string& first = setting.entries().front().key();
    if (field.barrel != idFields.at(first).barrel)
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
    const Field& field = idFields.at(entry.first);
    return field.barrel == id.isBarrel() && std::ranges::count(entry.second, field.get(id)) > 0;
  });
}

std::vector<DetectorPart> defaultMorphingRegion() {
  return {{{{"layer", {1}}, {"module", {1, 2, 7, 8}}}}, {{{"layer", {2}}, {"module", {1, 8}}}}};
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
