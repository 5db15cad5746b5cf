#include <stdexcept>

#include <pixreco/framework/Summary.h>

#include "base/Suggestion.h"

namespace pixreco {

std::uint64_t Summary::rows(std::string_view output) const {
  std::vector<std::string> names;
  for (const auto& [name, count] : rows_) {
    if (name == output) return count;
    names.push_back(name);
  }
  throw std::invalid_argument(detail::unknownName("table", output, names));
}

}  // namespace pixreco
