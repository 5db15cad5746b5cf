#include <fmt/format.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <cmath>

#include <pixreco/framework/Setting.h>
#include <pixreco/io/detail/Numbers.h>

#include "base/Suggestion.h"

namespace pixreco {

void Setting::fail(std::string_view cause) const {
  throw ConfigurationError(path_.empty() ? fmt::format("{}: {}", place_, cause)
                                         : fmt::format("{}: {}: {}", place_, path_, cause));
}

void Setting::failExpecting(std::string_view expected) const {
  std::string found = "no value";
  if (kind_ == Kind::Scalar) found = fmt::format("'{}'", text_);
  if (kind_ == Kind::List) found = "a list";
  if (kind_ == Kind::Map) found = "a map";
  const bool mayBeText = expected == "text" && (isList() || isMap());
  const char* advice =
      mayBeText ? "; text that begins with [ or {, or has a colon and a space, needs quotation marks" : "";
  fail(fmt::format("expected {}, found {}{}", expected, found, advice));
}

const std::string& Setting::scalar(std::string_view expected) const {
  // A map or a list has a text too if a flag gave it without brackets, as in `Run 5: results`.
  if (kind_ != Kind::Scalar && text_.empty()) failExpecting(expected);
  return text_;
}

bool Setting::boolean() const {
  bool value = false;
  const YAML::Node word(scalar("true or false"));
  if (!YAML::convert<bool>::decode(word, value)) failExpecting("true or false");
  return value;
}

std::uint64_t Setting::integer(std::int64_t lowest, std::uint64_t highest) const {
  const std::string_view text = scalar("a whole number");
  using Problem = detail::WholeNumber::Problem;
  detail::WholeNumber number = detail::parseWholeNumber(text);
  if (text.starts_with("0x")) {
    const std::optional<std::uint64_t> hexadecimal = detail::parseNumber<std::uint64_t>(text.substr(2), 16);
    if (hexadecimal) number = {static_cast<long double>(*hexadecimal)};
  }
  if (number.problem == Problem::Ambiguous)
    fail(fmt::format("'{}' could mean thousands or decimals; write it without either", text));
  if (number.problem != Problem::None) failExpecting("a whole number");
  if (number.value < lowest || number.value > highest)
    failExpecting(fmt::format("a whole number from {} to {}", lowest, highest));
  if (number.value < 0) return static_cast<std::int64_t>(number.value);
  return static_cast<std::uint64_t>(number.value);
}

double Setting::real(double largest) const {
  const std::optional<double> value = detail::parseNumber<double>(scalar("a number"));
  if (!value) failExpecting("a number");
  if (std::isnan(*value) || std::abs(*value) > largest) failExpecting("a finite number");
  return *value;
}

std::span<const Setting> Setting::items() const {
  if (kind_ == Kind::List || isNull()) return children_;
  return {this, 1};
}

std::span<const Setting> Setting::entries() const {
  if (kind_ != Kind::Map && !isNull()) failExpecting("a map of keys and values");
  return children_;
}

const Setting* Setting::find(std::string_view key) const {
  const auto all = entries();
  const auto entry = std::ranges::find(all, key, &Setting::key_);
  return entry == all.end() ? nullptr : &*entry;
}

const Setting& Setting::at(std::string_view key) const {
  const Setting* entry = find(key);
  if (entry == nullptr) fail(fmt::format("the key '{}' is missing", key));
  return *entry;
}

void Setting::allowOnly(const std::vector<std::string>& keys) const {
  for (const Setting& entry : entries()) {
    if (std::ranges::count(keys, entry.key_) == 0) entry.fail(detail::unknownName("key", entry.key_, keys));
  }
}

}  // namespace pixreco
