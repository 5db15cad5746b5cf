#include <stdexcept>

#include <pixreco/framework/Summary.h>

#include "base/Suggestion.h"

namespace pixreco {
namespace {

template <class Value>
Value totalNamed(const std::vector<std::pair<std::string, Value>>& totals, std::string_view wanted, const char* what) {
  std::vector<std::string> names;
  for (const auto& [name, total] : totals) {
    if (name == wanted) return total;
    names.push_back(name);
  }
  throw std::invalid_argument(detail::unknownName(what, wanted, names));
}

}  // namespace

std::uint64_t Summary::rows(std::string_view output) const { return totalNamed(rows_, output, "table"); }

double Summary::sum(std::string_view output) const { return totalNamed(sums_, output, "tallied output"); }

}  // namespace pixreco
