#pragma once

#include <cstdint>

#include <pixreco/framework/HistogramData.h>

#include "Display.h"

namespace pixreco::monitoring {

/// What Monitor has added up over the job, which is what its page shows.
struct Sums {
  std::uint64_t events = 0;
  HistogramData digis, hits;  ///< for each module
  HistogramData barrelCharge, diskCharge;
  HistogramData barrelSize, diskSize;
  HistogramData rz, xy;
  HistogramData residualX, residualY;  ///< without axes if the job has no truth
  HistogramData errors;                ///< by FED and type
  Display display;
};

}  // namespace pixreco::monitoring
