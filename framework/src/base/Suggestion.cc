#include "Suggestion.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <numeric>
#include <utility>

namespace pixreco::detail {
namespace {

bool isSameLetter(unsigned char a, unsigned char b) { return std::tolower(a) == std::tolower(b); }

/// How many letters must be added, dropped or changed to turn one word into the other (Levenshtein's distance).
std::size_t editDistance(std::string_view a, std::string_view b) {
  // previous[j] is the distance between the letters of `a` so far and the first j letters of `b`.
  std::vector<std::size_t> previous(b.size() + 1);
  std::iota(previous.begin(), previous.end(), 0);
  std::vector<std::size_t> current(b.size() + 1);
  for (const char letter : a) {
    current[0] = previous[0] + 1;
    for (std::size_t j = 0; j < b.size(); ++j) {
      const std::size_t byDropping = previous[j + 1] + 1;
      const std::size_t byAdding = current[j] + 1;
      const std::size_t byChanging = previous[j] + (isSameLetter(letter, b[j]) ? 0 : 1);
      current[j + 1] = std::min({byDropping, byAdding, byChanging});
    }
    std::swap(previous, current);
  }
  return previous.back();
}

}  // namespace

std::string unknownName(std::string_view what, std::string_view name, const std::vector<std::string>& valid) {
  std::string message = fmt::format("unknown {} '{}'", what, name);
  if (valid.empty()) return message + "; there is none to choose from";
  if (name.find(':') != std::string_view::npos) return message + "; in YAML a space must follow the colon";
  // By its letters alone, "gpu" would be taken for "cpu".
  const std::string_view meant = name == "gpu" ? "cuda" : name;
  const std::string nearest =
      *std::ranges::min_element(valid, {}, [&](const auto& other) { return editDistance(meant, other); });
  const bool close = editDistance(meant, nearest) <= std::max<std::size_t>(2, meant.size() / 2);
  message += close ? fmt::format("; did you mean '{}'?", nearest) : fmt::format("; the nearest is '{}'", nearest);
  constexpr std::size_t mostListed = 10;
  if (valid.size() > 1 && valid.size() <= mostListed) message += fmt::format(" (valid: {})", fmt::join(valid, ", "));
  return message;
}

}  // namespace pixreco::detail
