#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iomanip>
#include <sstream>

#include <pixreco/framework/Parameter.h>

#include "Options.h"
#include "base/Suggestion.h"

namespace pixreco::detail {
namespace {

void check(const Setting& value, const Allowed& allowed) {
  if (allowed.range) {
    const auto [lowest, highest] = *allowed.range;
    const auto number = value.as<double>();
    if (number < lowest || number > highest) {
      value.fail(fmt::format("{} is out of range: it must be from {} to {}", value.as<std::string>(), lowest, highest));
    }
  }
  if (!allowed.choices.empty() && std::ranges::count(allowed.choices, value.as<std::string>()) == 0) {
    value.fail(unknownName("value", value.as<std::string>(), allowed.choices));
  }
}

/// A setting as it was written, but with the keys of its maps in alphabetical order.
std::string writtenText(const Setting& setting) {
  if (setting.isNull()) return "null";
  std::vector<std::string> parts;
  if (setting.isList()) {
    for (const Setting& item : setting.items()) parts.push_back(writtenText(item));
    return fmt::format("[{}]", fmt::join(parts, ","));
  }
  if (setting.isMap()) {
    for (const Setting& entry : setting.entries()) parts.push_back(quotedText(entry.key()) + ":" + writtenText(entry));
    std::ranges::sort(parts);
    return fmt::format("{{{}}}", fmt::join(parts, ","));
  }
  return quotedText(setting.as<std::string>());
}

}  // namespace

std::string numberText(float number) { return fmt::format("{}", number); }
std::string numberText(double number) { return fmt::format("{}", number); }

std::string quotedText(std::string_view text) {
  std::ostringstream stream;
  stream << std::quoted(text);
  return stream.str();
}

std::string ParameterBase::writtenValue() const {
  return isConfigured_ ? writtenText(setting_) : description_.defaultText.value_or("");
}

void configure(ParameterBase& parameter, const Setting& owner) {
  const ParameterBase::Description& description = parameter.description_;
  const Setting* setting = owner.find(description.name);
  parameter.setting_ = setting != nullptr ? *setting : owner;
  parameter.isConfigured_ = setting != nullptr;
  if (setting == nullptr) {
    if (description.defaultText) return;
    owner.fail(fmt::format("the parameter '{}' is missing ({})", description.name, description.help));
  }
  // This comes before reading, so that a message gives the parameter's range and not that of its type.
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
