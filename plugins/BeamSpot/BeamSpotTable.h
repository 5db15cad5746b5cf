// The CSV files of the beam-spot fit. docs/beam-spot.md describes their columns.
#pragma once

#include <string>
#include <string_view>

#include "BeamFit.h"

namespace pixreco::beam {

/// The fit of a job or of a luminosity block.
struct BeamResult {
  BeamSums sums;
  std::optional<LuminousRegion> region = {};
  std::string problem = {};  ///< Why there is no region. It has no comma, so that it fits in a field.
};

constexpr std::string_view resultColumns =
    "x,y,z,dxdz,dydz,sigmaZ,xError,yError,zError,dxdzError,dydzError,sigmaZError,events,vertices,tracks";

/// The fields under those columns. Without a region, those of the region are empty.
std::string resultFields(const BeamResult& result);

}  // namespace pixreco::beam
