// Tables of the modules, chips or pixels that something is wrong with.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "Outliers.h"

namespace pixreco::monitoring {

/// Each row begins with a module's index and its other names.
class FaultTable {
 public:
  static constexpr std::size_t mostRows = 200;

  /// `kind` heads the first column, and `headings` those after the module's names.
  FaultTable(const Geometry& geometry, const std::string& kind, const std::vector<std::string>& headings);

  /// Rows beyond the most are only counted.
  void add(std::uint32_t module, const std::vector<std::string>& cells);

  /// It is empty if there are no rows.
  std::string html() const;

 private:
  const Geometry& geometry_;
  std::vector<std::string> layerNames_;
  std::vector<std::vector<std::string>> rows_;
  std::size_t rowsLeftOut_ = 0;
};

/// The section that lists the dead, hot and masked modules.
std::string outliersSection(const Geometry& geometry, const Outliers& outliers, const JobMasks& masks);

}  // namespace pixreco::monitoring
