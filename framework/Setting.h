#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace pixreco {

/// The configuration or the command line is wrong. The command exits with status 2.
struct ConfigurationError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

namespace detail {
class Configuration;
class YamlReader;

/// Whether T is made from this template, as std::vector<int> is from std::vector.
template <class T, template <class...> class Template>
constexpr bool isA = false;
template <template <class...> class Template, class... Arguments>
constexpr bool isA<Template<Arguments...>, Template> = true;
}  // namespace detail

/// A value in the configuration, with the place where it was written. Asking for something that it is not throws a
/// ConfigurationError that names the place.
class Setting {
 public:
  /// T is a bool, a number or a std::string; a type with `static T read(const Setting&)`; or a std::vector or
  /// std::optional of those.
  template <class T>
  T as() const {
    if constexpr (std::is_same_v<T, bool>) {
      return boolean();
    } else if constexpr (std::is_integral_v<T>) {
      return static_cast<T>(integer(std::numeric_limits<T>::min(), std::numeric_limits<T>::max()));
    } else if constexpr (std::is_floating_point_v<T>) {
      return static_cast<T>(real(std::numeric_limits<T>::max()));
    } else if constexpr (std::is_same_v<T, std::string>) {
      return scalar("text");
    } else if constexpr (detail::isA<T, std::optional>) {
      if (isNull()) return std::nullopt;
      return as<typename T::value_type>();
    } else if constexpr (detail::isA<T, std::vector>) {
      T values;
      for (const Setting& item : items()) values.push_back(item.as<typename T::value_type>());
      return values;
    } else {
      return T::read(*this);
    }
  }

  bool isNull() const { return kind_ == Kind::Null; }
  bool isList() const { return kind_ == Kind::List; }
  bool isMap() const { return kind_ == Kind::Map; }

  /// A list's items. Anything else but null counts as a list of one.
  std::span<const Setting> items() const;

  /// A map's entries, in the order written. Null counts as an empty map.
  std::span<const Setting> entries() const;
  const std::string& key() const { return key_; }
  const Setting* find(std::string_view key) const;
  /// Throws if the key is missing.
  const Setting& at(std::string_view key) const;
  /// Throws if the map has a key other than these. The message suggests the nearest one.
  void allowOnly(const std::vector<std::string>& keys) const;

  [[noreturn]] void fail(std::string_view cause) const;

 private:
  friend class detail::Configuration;
  friend class detail::YamlReader;
  enum class Kind { Null, Scalar, List, Map };

  const std::string& scalar(std::string_view expected) const;
  bool boolean() const;
  /// A negative number comes in two's complement, so that a cast to a signed type gives it back.
  std::uint64_t integer(std::int64_t lowest, std::uint64_t highest) const;
  double real(double largest) const;
  [[noreturn]] void failExpecting(std::string_view expected) const;

  Kind kind_ = Kind::Null;
  std::string key_;
  std::string path_;   // The keys that lead here, joined by dots.
  std::string place_;  // Either file:line:column or the flag.
  std::string text_;
  std::vector<Setting> children_;
};

}  // namespace pixreco
