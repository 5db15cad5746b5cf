#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "ColumnNames.h"

namespace pixreco::input {

/// What the configuration says about the tables of pixels.
struct PixelFormat {
  /// The names of the columns that a table must have.
  std::vector<std::string> requiredNames() const;

  /// For each quantity that is read, the index of its column in a table that has the required ones. Throws
  /// std::invalid_argument if two share a column.
  std::map<Quantity, std::size_t> locate(const std::vector<std::string>& columns) const;

  /// What to tell the user of a table that has only these columns.
  std::string adviceForMissing(const std::vector<std::string>& columns) const;

  /// The quantity that says which event a pixel is in. There is none if each file is one event.
  std::optional<Quantity> grouping() const;

  ColumnNames names;
  std::vector<std::string> header;  ///< for text tables that have none
  std::optional<std::string> table;
  std::optional<double> chargeScale;
  bool hasTimeWindow = false;
};

}  // namespace pixreco::input
