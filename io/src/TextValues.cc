// Turns the fields of a text table's current row into numbers.
#include <fmt/format.h>

#include <cmath>
#include <type_traits>

#include <pixreco/io/TextTable.h>
#include <pixreco/io/detail/Numbers.h>

#include "Fields.h"
#include "TextHeader.h"

namespace pixreco {
namespace {

/// Like parseNumber, but a number that is too near to zero for the type, such as 1e-50, is rounded.
template <class Real>
std::optional<Real> parseReal(std::string_view text) {
  if (const std::optional<Real> value = detail::parseNumber<Real>(text)) return value;
  const std::optional<long double> wide = detail::parseNumber<long double>(text);
  if (wide && std::abs(*wide) < 1) return static_cast<Real>(*wide);
  return std::nullopt;
}

bool hasMarkBeforeThreeDigits(std::string_view number, std::string_view marks) {
  return number.size() > 4 && marks.find(number[number.size() - 4]) != std::string_view::npos;
}

}  // namespace

bool TextTable::has(const Column& column) const {
  if (!column.field) return false;
  if (*column.field >= fields_.size()) failFieldCount();
  return !fields_[*column.field].empty();
}

std::string_view TextTable::text(const Column& column) const {
  if (!has(column)) fail(fmt::format("{} has no value", column.name));
  return fields_[*column.field];
}

void TextTable::failValue(const Column& column, std::string_view cause) const {
  fail(fmt::format("{} is '{}', which {}", column.name, text(column), cause));
}

std::uint64_t TextTable::whole(const Column& column, std::uint64_t highest) const {
  const std::optional<std::uint64_t> plain = detail::parseNumber<std::uint64_t>(text(column));
  if (plain && *plain <= highest) return *plain;
  return static_cast<std::uint64_t>(wholeInAnySpelling(column, 0, highest));
}

std::int64_t TextTable::signedWhole(const Column& column, std::int64_t lowest, std::int64_t highest) const {
  const std::optional<std::int64_t> plain = detail::parseNumber<std::int64_t>(text(column));
  if (plain && *plain >= lowest && *plain <= highest) return *plain;
  return static_cast<std::int64_t>(wholeInAnySpelling(column, lowest, highest));
}

long double TextTable::wholeInAnySpelling(const Column& column, long double lowest, long double highest) const {
  using Problem = detail::WholeNumber::Problem;
  const auto [value, problem] = detail::parseWholeNumber(detail::inPlainSpelling(text(column)));
  if (problem == Problem::NotANumber) failValue(column, "is not a number");
  if (value < 0 && lowest == 0) failValue(column, "is negative");
  if (problem == Problem::NotWhole && hasMarkBeforeThreeDigits(text(column), ".,"))
    failValue(column, "is not a whole number; if the mark parts thousands, leave it out");
  if (problem == Problem::NotWhole) failValue(column, "is not a whole number");
  if (problem == Problem::Ambiguous) failValue(column, "could mean thousands or decimals; write it without either");
  if (value < lowest) failValue(column, fmt::format("is below {}", static_cast<std::int64_t>(lowest)));
  if (value > highest) failValue(column, fmt::format("is above {}", static_cast<std::uint64_t>(highest)));
  return value;
}

bool TextTable::boolean(const Column& column) const {
  const std::string word = detail::inLowerCase(text(column));
  if (word == "true" || word == "yes") return true;
  if (word == "false" || word == "no") return false;
  if (!detail::isNumber(word)) failValue(column, "is none of 1, 0, true and false");
  return whole(column, 1) == 1;
}

float TextTable::real(const Column& column) const { return finiteReal<float>(column); }
long double TextTable::preciseReal(const Column& column) const { return finiteReal<long double>(column); }

template <class Real>
Real TextTable::finiteReal(const Column& column) const {
  const std::string_view field = text(column);
  const std::optional<Real> value = parseReal<Real>(detail::inPlainSpelling(field));
  if (!value || !std::isfinite(*value)) failValue(column, "is not a number");

  // Where commas part the fields, a comma before three digits is as likely to mark thousands.
  if (header_->separator == ',' && std::abs(*value) >= 1 && hasMarkBeforeThreeDigits(field, ","))
    failValue(column, "could mean thousands or decimals; write it with a point");
  return *value;
}

template <class Number>
std::optional<Number> TextTable::exact(const Column& column) const {
  if constexpr (std::is_integral_v<Number>) {
    return detail::parseNumber<Number>(text(column));
  } else if (header_->separator == ',') {
    return parseReal<Number>(text(column));
  } else {
    return parseReal<Number>(detail::inPlainSpelling(text(column)));
  }
}
template std::optional<std::int64_t> TextTable::exact(const Column&) const;
template std::optional<std::uint64_t> TextTable::exact(const Column&) const;
template std::optional<float> TextTable::exact(const Column&) const;
template std::optional<double> TextTable::exact(const Column&) const;

std::optional<std::uint64_t> TextTable::salvage(const Column& column) const {
  if (lines_.nextPosition().line != line() + 1) return std::nullopt;
  // The line's last field is not trusted, since the line may have been cut short inside it.
  if (!column.field || *column.field + 1 >= fields_.size()) return std::nullopt;
  return detail::parseNumber<std::uint64_t>(fields_[*column.field]);
}

}  // namespace pixreco
