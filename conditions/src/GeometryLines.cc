#include <fmt/format.h>
#include <fmt/ranges.h>

#include <pixreco/conditions/Phase1Numbering.h>
#include <pixreco/conditions/detail/GeometryLines.h>

namespace pixreco::detail {
namespace {

constexpr const char* headerOfAnyDetector =
    "module,detId,layer,barrel,rows,cols,pitchX,pitchY,thickness,x,y,z,r11,r12,r13,r21,r22,r23,r31,r32,r33,"
    "shiftX,shiftY,chargeWidthX,chargeWidthY";

/// A float gets the fewest digits that read back as the same bits.
std::string cellsOfAnyDetector(std::uint32_t index, std::uint64_t detId, const ModuleGeometry& module) {
  std::string cells = fmt::format("{},{},{},{}", index, detId, module.layer, module.barrel);
  cells += fmt::format(",{},{},{},{}", module.x.pixels, module.y.pixels, module.x.pitch, module.y.pitch);
  cells += fmt::format(",{},{}", module.thickness, fmt::join(module.position, ","));
  for (const auto& axis : module.rotation) cells += fmt::format(",{}", fmt::join(axis, ","));
  cells += fmt::format(",{},{},{},{}", module.x.shift, module.y.shift, module.x.chargeWidth, module.y.chargeWidth);
  return cells;
}

std::string cellsOfPhase1(std::uint32_t detId) {
  const phase1::ModulePlace place = phase1::placeOf(detId).value_or(phase1::ModulePlace());
  return fmt::format(",{},{},{},{},{},{},{},{}", place.side, place.ladder, place.module, place.disk, place.ring,
                     place.blade, place.panel, place.onlineName);
}

}  // namespace

std::vector<std::string> geometryLines(const Geometry& geometry, const DetectorIds* ids) {
  const bool isPhase1 = geometry.sensors() == Geometry::Sensors::Phase1;
  std::vector<std::string> lines = {headerOfAnyDetector};
  if (isPhase1) lines.back() += fmt::format(",{}", fmt::join(placeColumns, ","));
  for (std::uint32_t index = 0; index < geometry.modules().size(); ++index) {
    const ModuleGeometry& module = geometry.modules()[index];
    lines.push_back(cellsOfAnyDetector(index, ids != nullptr ? ids->of(index) : module.detId, module));
    if (isPhase1) lines.back() += cellsOfPhase1(module.detId);
  }
  return lines;
}

}  // namespace pixreco::detail
