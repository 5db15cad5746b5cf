// Turns text into numbers, for flags, configurations and tables alike. Nothing here depends on the locale.
#pragma once

#include <charconv>
#include <optional>
#include <string_view>

namespace pixreco::detail {

/// The number that the whole text spells, with or without a plus sign. Gives nothing for any other text, and for a
/// number that the type cannot hold. An integer type takes only digits, in the base that may follow the text.
template <class Number, class... Base>
std::optional<Number> parseNumber(std::string_view text, Base... base) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  Number value{};
  const std::from_chars_result result = std::from_chars(text.data(), text.data() + text.size(), value, base...);
  if (result.ec != std::errc() || result.ptr != text.data() + text.size()) return std::nullopt;
  return value;
}

/// A whole number in any spelling that people use for one, such as 8, 8.0 or 1e6.
struct WholeNumber {
  enum class Problem {
    None,
    NotANumber,
    NotWhole,
    Ambiguous,  ///< such as 12.000, which is twelve in some countries and twelve thousand in others
  };

  long double value = 0;  ///< A long double holds every signed and unsigned 64-bit integer.
  Problem problem = Problem::None;
};

WholeNumber parseWholeNumber(std::string_view text);

}  // namespace pixreco::detail
