#pragma once

#include <fmt/format.h>

#include <cmath>
#include <stdexcept>

namespace pixreco {

/// Bounded constants cannot produce a NaN, whose bits would differ between CPU and GPU.
inline void checkPlausible(const char* name, float value) {
  if (!(std::abs(value) <= 1e6F))
    throw std::invalid_argument(fmt::format("{} is {}, which cannot be right", name, value));
}

}  // namespace pixreco
