#include <cmath>

#include <pixreco/io/detail/Numbers.h>

namespace pixreco::detail {

WholeNumber parseWholeNumber(std::string_view text) {
  using Problem = WholeNumber::Problem;
  const std::optional<long double> value = parseNumber<long double>(text);
  if (!value || !std::isfinite(*value)) return {0, Problem::NotANumber};
  if (*value != std::floor(*value)) return {*value, Problem::NotWhole};

  // A thousands separator stands after one to three digits.
  const bool couldBeThousands = text.ends_with(".000") && *value != 0 && std::abs(*value) < 1000;
  return {*value, couldBeThousands ? Problem::Ambiguous : Problem::None};
}

}  // namespace pixreco::detail
