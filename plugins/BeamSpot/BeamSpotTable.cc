#include "BeamSpotTable.h"

#include <fmt/format.h>

namespace pixreco::beam {

std::string resultFields(const BeamResult& result) {
  const LuminousRegion region = result.region.value_or(LuminousRegion{});
  std::string values;
  std::string errors;
  for (const Measured& measured : {region.x, region.y, region.z, region.dxdz, region.dydz, region.sigmaZ}) {
    values += result.region ? fmt::format("{:.7g},", measured.value) : ",";
    errors += result.region ? fmt::format("{:.2g},", measured.error) : ",";
  }
  return fmt::format("{}{}{},{},{}", values, errors, result.sums.events, result.sums.vertices, result.sums.tracks);
}

}  // namespace pixreco::beam
