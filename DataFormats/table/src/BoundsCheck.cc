#include <fmt/format.h>

#include <stdexcept>

#include <pixreco/DataFormats/table/detail/BoundsCheck.h>

namespace pixreco::detail {

void failOutOfRange(std::size_t first, std::size_t count, std::size_t size, const char* item, const char* container) {
  const std::size_t last = count > 0 ? first + count - 1 : first;
  throw std::out_of_range(fmt::format("{} {} is past the end of {}, which has {}", item, last, container, size));
}

}  // namespace pixreco::detail
