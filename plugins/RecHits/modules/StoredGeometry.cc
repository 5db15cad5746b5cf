// A hit names its module only by an index. So a job's outputs hold the geometry that it uses, and the beam spot, from
// which the hits are measured.
#include <fmt/format.h>

#include <pixreco/conditions/BeamSpot.h>
#include <pixreco/conditions/detail/GeometryLines.h>
#include <pixreco/framework/detail/StoredConditions.h>

namespace pixreco {
namespace {

std::vector<std::string> describeGeometry(const detail::ConditionsOfRun& conditions) {
  return detail::geometryLines(*conditions.find<Geometry>(), conditions.find<DetectorIds>());
}

std::vector<std::string> describeBeamSpot(const detail::ConditionsOfRun& conditions) {
  const BeamSpot& spot = *conditions.find<BeamSpot>();
  return {"x,y,z", fmt::format("{},{},{}", spot.x, spot.y, spot.z)};
}

[[maybe_unused]] const bool storesGeometry =
    detail::storeConditionInOutputs("geometry", typeid(Geometry), describeGeometry);
[[maybe_unused]] const bool storesBeamSpot =
    detail::storeConditionInOutputs("beamSpot", typeid(BeamSpot), describeBeamSpot);

}  // namespace
}  // namespace pixreco
