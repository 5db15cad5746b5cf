#include <fmt/format.h>

#include <algorithm>

#include <pixreco/framework/Parameter.h>

#include "Options.h"
#include "base/Suggestion.h"

namespace pixreco::detail {
namespace {

void check(const Setting& value, const Allowed& allowed) {
  if (allowed.range) {
    const auto [lowest, highest] = *allowed.range;
    if (const auto number = value.as<double>(); number < lowest || number > highest) {
      value.fail(fmt::format("{} is out of range: it must be from {} to {}", value.as<std::string>(), lowest, highest));
    }
  }
  if (!allowed.choices.empty() && std::ranges::count(allowed.choices, value.as<std::string>()) == 0) {
    value.fail(unknownName("value", value.as<std::string>(), allowed.choices));
  }
}

}  // namespace

std::string numberText(float number) { return fmt::format("{}", number); }
std::string numberText(double number) { return fmt::format("{}", number); }

void configure(ParameterBase& parameter, const Setting& owner) {
  const ParameterBase::Description& description = parameter.description_;
  const Setting* setting = owner.find(description.name);
  parameter.setting_ = setting != nullptr ? *setting : owner;
  if (setting == nullptr) {
    if (description.defaultText) return;
    owner.fail(fmt::format("the parameter '{}' is missing ({})", description.name, description.help));
  }
  // First, so that a value is told its real range and not that of its type.
  for (const Setting& item : setting->items()) check(item, description.allowed);
  parameter.read(*setting);
}

void configureAll(Declarer& owner, const Setting& settings, std::vector<std::string> otherKeys) {
  const auto& parameters = declarationsOf(owner).parameters;
  for (const ParameterBase* parameter : parameters) otherKeys.emplace_back(descriptionOf(*parameter).name);
  settings.allowOnly(otherKeys);
  for (ParameterBase* parameter : parameters) configure(*parameter, settings);
}

}  // namespace pixreco::detail
