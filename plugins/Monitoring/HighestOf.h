#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

namespace pixreco::monitoring {

/// Gives 0 if there are no values. Unlike std::max_element, this loop is compiled to vector instructions.
inline std::uint16_t highestOf(std::span<const std::uint16_t> values) {
  std::uint16_t highest = 0;
  for (const std::uint16_t value : values) highest = std::max(highest, value);
  return highest;
}

}  // namespace pixreco::monitoring
