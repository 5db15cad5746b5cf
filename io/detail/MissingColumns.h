#pragma once

#include <stdexcept>
#include <string>
#include <vector>

namespace pixreco::detail {

/// A table lacks columns that are needed. The message lists those that it has.
struct MissingColumns : std::runtime_error {
  /// `what` says where the table is, and what it lacks.
  MissingColumns(const std::string& what, std::vector<std::string> columnsOfTable);

  std::vector<std::string> present;
};

}  // namespace pixreco::detail
