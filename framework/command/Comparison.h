#pragma once

#include <map>

#include "storage/StoredOutput.h"

namespace pixreco::command {

/// Two values are equal if they differ by no more than the absolute tolerance plus the relative one's share of the
/// larger.
struct Tolerances {
  /// By TABLE.COLUMN. The empty name stands for every other column of floating-point numbers.
  std::map<std::string, double> absolute, relative;
};

struct Comparison {
  std::vector<std::string> differences;
  // These count what both outputs have.
  std::uint64_t events = 0;
  std::uint64_t tables = 0;
  std::uint64_t values = 0;
};

/// Compares the named tables of the events that both have, and lists what only one has.
Comparison compareOutputs(detail::StoredOutput& a, detail::StoredOutput& b, const std::vector<std::string>& tables,
                          const Tolerances& tolerances);

}  // namespace pixreco::command
