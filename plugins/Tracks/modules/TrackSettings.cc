#include "TrackSettings.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace pixreco {
namespace {

/// An end that is null is open.
Interval readInterval(const Setting* setting) {
  Interval interval;
  if (setting == nullptr || setting->isNull()) return interval;
  const auto ends = setting->as<std::vector<std::optional<float>>>();
  if (ends.size() != 2) setting->fail("expected [lowest, highest], with null for an open end");
  return {ends[0].value_or(interval.low), ends[1].value_or(interval.high)};
}

LayerPair readPair(const Setting& setting) {
  setting.allowOnly({"layers", "start", "window", "maxDr", "innerZ", "innerR", "outerZ", "outerR", "deltaZ"});
  const auto layers = setting.at("layers").as<std::vector<std::uint32_t>>();
  if (layers.size() != 2) setting.at("layers").fail("expected [inner layer, outer layer]");
  const Setting* start = setting.find("start");
  return {.name = setting.key(),
          .inner = layers[0],
          .outer = layers[1],
          .start = start != nullptr && start->as<bool>(),
          .window = setting.at("window").as<std::uint32_t>(),
          .maxDr = setting.at("maxDr").as<float>(),
          .innerZ = readInterval(setting.find("innerZ")),
          .innerR = readInterval(setting.find("innerR")),
          .outerZ = readInterval(setting.find("outerZ")),
          .outerR = readInterval(setting.find("outerR")),
          .deltaZ = readInterval(setting.find("deltaZ"))};
}

std::string textOf(const char* key, Interval interval) {
  const Interval open;
  if (interval == open) return "";
  const std::string low = interval.low == open.low ? "null" : fmt::to_string(interval.low);
  const std::string high = interval.high == open.high ? "null" : fmt::to_string(interval.high);
  return fmt::format(", {}: [{}, {}]", key, low, high);
}

std::string textOf(const LayerPair& pair) {
  const std::string intervals = textOf("innerZ", pair.innerZ) + textOf("innerR", pair.innerR) +
                                textOf("outerZ", pair.outerZ) + textOf("outerR", pair.outerR) +
                                textOf("deltaZ", pair.deltaZ);
  return fmt::format("{}: {{layers: [{}, {}], start: {}, window: {}, maxDr: {}{}}}", pair.name, pair.inner, pair.outer,
                     pair.start, pair.window, pair.maxDr, intervals);
}

}  // namespace

PairsSetting PairsSetting::read(const Setting& setting) {
  PairsSetting result;
  for (const Setting& entry : setting.entries()) result.pairs.push_back(readPair(entry));
  return result;
}

std::string PairsSetting::text() const {
  std::vector<std::string> entries;
  for (const LayerPair& pair : pairs) entries.push_back(textOf(pair));
  return fmt::format("{{{}}}", fmt::join(entries, ", "));
}

InnerLaddersSetting InnerLaddersSetting::read(const Setting& setting) {
  setting.allowOnly({"modulesPerLadder", "first"});
  return {{.modulesPerLadder = setting.at("modulesPerLadder").as<std::uint32_t>(),
           .first = setting.at("first").as<std::uint32_t>()}};
}

std::string InnerLaddersSetting::text() const {
  return fmt::format("{{modulesPerLadder: {}, first: {}}}", ladders.modulesPerLadder, ladders.first);
}

}  // namespace pixreco
