#include "Suggestion.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <numeric>
#include <utility>

namespace pixreco::detail {
namespace {

/// Levenshtein's, ignoring letter case.
std::size_t distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const unsigned char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 0; j < b.size(); ++j) {
      const bool differs = std::tolower(letter) != std::tolower(static_cast<unsigned char>(b[j]));
      diagonal = std::exchange(row[j + 1], std::min({row[j] + 1, row[j + 1] + 1, diagonal + differs}));
    }
  }
  return row.back();
}

}  // namespace

std::string unknownName(std::string_view what, std::string_view name, const std::vector<std::string>& valid) {
  std::string message = fmt::format("unknown {} '{}'", what, name);
  if (valid.empty()) return message + "; there is none to choose from";
  if (name.find(':') != std::string_view::npos) return message + "; in YAML a space must follow the colon";
  const std::string_view meant = name == "gpu" ? "cuda" : name;  // by its letters it is nearer to its opposite
  const std::string nearest =
      *std::ranges::min_element(valid, {}, [&](const auto& other) { return distance(meant, other); });
  const bool close = distance(meant, nearest) <= std::max<std::size_t>(2, meant.size() / 2);
  message += close ? fmt::format("; did you mean '{}'?", nearest) : fmt::format("; the nearest is '{}'", nearest);
  if (valid.size() > 1 && valid.size() <= 10) message += fmt::format(" (valid: {})", fmt::join(valid, ", "));
  return message;
}

}  // namespace pixreco::detail
