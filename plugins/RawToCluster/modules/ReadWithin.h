#pragma once

#include <fmt/format.h>

#include <pixreco/framework/Setting.h>

namespace pixreco {

/// Reads a number that is part of a parameter, and checks its range as between() does for a whole parameter.
template <class T>
T readWithin(const Setting& setting, T lowest, T highest) {
  const auto value = setting.as<double>();
  if (value < lowest || value > highest)
    setting.fail(fmt::format("{} is out of range: it must be from {} to {}", value, lowest, highest));
  return setting.as<T>();
}

}  // namespace pixreco
