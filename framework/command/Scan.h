#pragma once

#include "job/Job.h"

namespace pixreco::command {

struct ScanPoint {
  detail::Setup setup;
  std::vector<double> rates;  ///< events a second in each repetition, ascending

  double median() const { return (rates[rates.size() / 2] + rates[(rates.size() - 1) / 2]) / 2; }
};

/// Throughput against whichever setting has the most values, with a line for each choice of the other two, as SVG.
std::string plotScan(const std::vector<ScanPoint>& points);

}  // namespace pixreco::command
