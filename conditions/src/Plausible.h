#pragma once

#include <fmt/format.h>

#include <cmath>
#include <stdexcept>

namespace pixreco {

/// Refuses a constant that is huge or no number. Arithmetic on such a one could give a NaN, whose bits would differ
/// between CPU and GPU.
inline void checkPlausible(const char* name, float value) {
  constexpr float largest = 1e6F;
  if (std::isnan(value) || std::abs(value) > largest)
    throw std::invalid_argument(fmt::format("{} is {}, which cannot be right", name, value));
}

}  // namespace pixreco
