#pragma once

#include <concepts>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <pixreco/framework/Setting.h>
#include <pixreco/framework/detail/Declarations.h>

namespace pixreco {

/// Stands in place of the default of a parameter that has none.
constexpr struct Required {
} required;

/// What a parameter, or each item of a list, may be. Made by between() or oneOf().
struct Allowed {
  std::optional<std::pair<double, double>> range;
  std::vector<std::string> choices;
};

inline Allowed between(double lowest, double highest) { return {.range = std::pair(lowest, highest), .choices = {}}; }
inline Allowed oneOf(std::initializer_list<std::string> choices) { return {.range = {}, .choices = choices}; }

namespace detail {

std::string numberText(float number);
std::string numberText(double number);

/// A value as the manual and `pixreco modules` show it.
template <class T>
std::string toText(const T& value) {
  if constexpr (std::is_same_v<T, bool>) {
    return value ? "true" : "false";
  } else if constexpr (std::is_integral_v<T>) {
    return std::to_string(value);
  } else if constexpr (std::is_floating_point_v<T>) {
    return numberText(value);
  } else if constexpr (std::is_same_v<T, std::string>) {
    return value;
  } else if constexpr (isA<T, std::optional>) {
    return value ? toText(*value) : "";
  } else if constexpr (isA<T, std::vector>) {
    std::string text;
    for (const auto& item : value) {
      if (!text.empty()) text += ", ";
      text += toText(item);
    }
    return '[' + text + ']';
  } else {
    return value.text();
  }
}

std::string quotedText(std::string_view text);

/// Whether T is a bool, a number or a text, or a list or an optional of those.
template <class T>
constexpr bool isBuiltInType() {
  if constexpr (isA<T, std::optional> || isA<T, std::vector>) {
    return isBuiltInType<typename T::value_type>();
  } else {
    return std::is_arithmetic_v<T> || std::is_same_v<T, std::string>;
  }
}

/// Unlike toText, this never gives one text for two values.
template <class T>
std::string exactText(const T& value) {
  if constexpr (std::is_arithmetic_v<T>) {
    return toText(value);
  } else if constexpr (isA<T, std::optional>) {
    return value ? exactText(*value) : "null";
  } else if constexpr (isA<T, std::vector>) {
    std::string items;
    for (const typename T::value_type& item : value) {
      if (!items.empty()) items += ',';
      items += exactText(item);
    }
    return '[' + items + ']';
  } else {
    return quotedText(value);
  }
}

/// The name of a type, as the manual and `pixreco modules` show it.
template <class T>
std::string kindOf() {
  if constexpr (isA<T, std::optional>) {
    return kindOf<typename T::value_type>();
  } else if constexpr (isA<T, std::vector>) {
    return "list of " + kindOf<typename T::value_type>();
  } else if constexpr (std::is_same_v<T, bool>) {
    return "boolean";
  } else if constexpr (std::is_integral_v<T>) {
    return "integer";
  } else if constexpr (std::is_floating_point_v<T>) {
    return "number";
  } else if constexpr (std::is_same_v<T, std::string>) {
    return "text";
  } else {
    return "map";
  }
}

class ParameterBase : Immovable {
 public:
  struct Description {
    const char* name;
    const char* help;
    std::string kind;
    std::optional<std::string> defaultText;  ///< A required parameter has none.
    Allowed allowed;
  };

  /// Rejects the configured value, naming the place where it was written.
  [[noreturn]] void fail(std::string_view cause) const { setting_.fail(cause); }

  friend const Description& descriptionOf(const ParameterBase& parameter) { return parameter.description_; }
  friend const Setting& settingOf(const ParameterBase& parameter) { return parameter.setting_; }
  /// The value in force, as text that differs whenever the value does. A built-in type gives the same text however
  /// the value was spelled, and whether or not it is the default. The text is for comparing and showing, not parsing.
  friend std::string resolvedValueOf(const ParameterBase& parameter) { return parameter.resolvedValue(); }
  /// Reads the parameter from its module's settings.
  friend void configure(ParameterBase& parameter, const Setting& owner);

 protected:
  ParameterBase(Declarer* owner, Description description) : description_(std::move(description)) {
    declarationsOf(*owner).parameters.push_back(this);
  }
  ~ParameterBase() = default;

  /// The configured setting, or else the default's text. It stands for a value of a type that a module defines.
  std::string writtenValue() const;

 private:
  virtual void read(const Setting& setting) = 0;
  virtual std::string resolvedValue() const = 0;

  Description description_;
  Setting setting_;  // If the parameter is not configured, this is its module's setting, which has the best place.
  bool isConfigured_ = false;
};

}  // namespace detail

/// A value from the configuration, of any type that Setting::as takes. A type of your own also needs
/// `std::string text() const`, which gives it as YAML. The value is there from beginJob on.
template <class T>
class Parameter final : public detail::ParameterBase {
 public:
  Parameter(detail::Declarer* owner, const char* name, T byDefault, const char* help, Allowed allowed = {})
      : ParameterBase(owner, {name, help, detail::kindOf<T>(), detail::toText(byDefault), std::move(allowed)}),
        value_(std::move(byDefault)) {}
  Parameter(detail::Declarer* owner, const char* name, std::same_as<Required> auto, const char* help,
            Allowed allowed = {})
      : ParameterBase(owner, {name, help, detail::kindOf<T>(), std::nullopt, std::move(allowed)}) {}

  const T& operator*() const { return value_; }
  const T* operator->() const { return &value_; }

 private:
  void read(const Setting& setting) override { value_ = setting.as<T>(); }

  std::string resolvedValue() const override {
    if constexpr (detail::isBuiltInType<T>()) {
      return detail::exactText(value_);
    } else {
      return writtenValue();
    }
  }

  T value_{};
};

}  // namespace pixreco
