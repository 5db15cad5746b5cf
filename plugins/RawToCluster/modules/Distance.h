#pragma once

#include <fmt/format.h>

#include <pixreco/framework/Setting.h>

#include "../src/ClusterRules.h"
#include "ReadWithin.h"

namespace pixreco {

/// How far apart two pixels may be and still be joined. It is written as {rows: 2, cols: 3}, or as one number for both.
struct Distance {
  static Distance read(const Setting& setting) {
    if (!setting.isMap()) return {readSteps(setting), readSteps(setting)};
    setting.allowOnly({"rows", "cols"});
    Distance distance;
    if (const Setting* given = setting.find("rows")) distance.rows = readSteps(*given);
    if (const Setting* given = setting.find("cols")) distance.cols = readSteps(*given);
    return distance;
  }

  std::string text() const { return fmt::format("{{rows: {}, cols: {}}}", rows, cols); }
  bool operator==(const Distance&) const = default;

  int rows = 1;
  int cols = 1;

 private:
  static int readSteps(const Setting& setting) { return readWithin(setting, 0, detail::ClusterRules::maxDistance); }
};

}  // namespace pixreco
