#pragma once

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
    for (const auto& item : value) text.append(text.empty() ? "" : ", ").append(toText(item));
    return '[' + text + ']';
  } else {
    return value.text();
  }
}

template <class T>
std::string kindOf() {
  if constexpr (isA<T, std::optional>) {
    return kindOf<typename T::value_type>();
  } else if constexpr (isA<T, std::vector>) {
    return "list of " + kindOf<typename T::value_type>();
  } else {
    return std::is_same_v<T, bool>          ? "boolean"
           : std::is_integral_v<T>          ? "integer"
           : std::is_floating_point_v<T>    ? "number"
           : std::is_same_v<T, std::string> ? "text"
                                            : "map";
  }
}

class ParameterBase : Immovable {
 public:
  struct Description {
    const char* name;
    const char* help;
    std::string kind;
    std::optional<std::string> defaultText;  ///< nothing if the parameter is required
    Allowed allowed;
  };

  /// Rejects the configured value, naming the place where it was written.
  [[noreturn]] void fail(std::string_view cause) const { setting_.fail(cause); }

  friend const Description& descriptionOf(const ParameterBase& parameter) { return parameter.description_; }
  friend const Setting& settingOf(const ParameterBase& parameter) { return parameter.setting_; }
  /// Reads the parameter from its module's settings.
  friend void configure(ParameterBase& parameter, const Setting& owner);

 protected:
  ParameterBase(Declarer* owner, Description description) : description_(std::move(description)) {
    declarationsOf(*owner).parameters.push_back(this);
  }
  ~ParameterBase() = default;

 private:
  virtual void read(const Setting& setting) = 0;

  Description description_;
  Setting setting_;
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

  T value_{};
};

}  // namespace pixreco
