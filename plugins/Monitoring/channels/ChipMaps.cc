#include "ChipMaps.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include <pixreco/conditions/Phase1Numbering.h>

#include "../DetectorPlots.h"
#include "../Layout.h"
#include "ChipCounts.h"
#include "Plot.h"

namespace pixreco::monitoring {
namespace {

constexpr double chipLength = static_cast<double>(phase1::chipColumns) / phase1::columns;  // in modules
constexpr double chipWidth = static_cast<double>(phase1::chipRows) / phase1::rows;

/// A chip on its layer's map. A module is one unit wide and high there, so that none hides another.
struct ChipCell {
  Plot::Point centre;
  const ChipVerdict& verdict;
};

/// The barrel is drawn by module and ladder, and a disk by panel and blade. Within a module, z or r grows to the right
/// and the azimuth grows upwards.
Plot::Point centreOnMap(const ModuleGeometry& module, std::uint32_t chip) {
  const DetId id{module.detId};
  const phase1::ChipOrigin origin = phase1::originOfChip(module.detId, chip);
  const double alongColumns = static_cast<double>(origin.column) / phase1::columns + chipLength / 2 - 0.5;
  const double alongRows = static_cast<double>(origin.row) / phase1::rows + chipWidth / 2 - 0.5;
  const float* rowAxis = module.rotation[0];
  const bool rowsRunWithAzimuth = module.position[0] * rowAxis[1] - module.position[1] * rowAxis[0] > 0;
  const bool columnsRunRight = id.isBarrel() ? module.rotation[1][2] > 0 : columnsRunOutwards(module);
  return {(id.isBarrel() ? id.module() : id.panel()) + (columnsRunRight ? alongColumns : -alongColumns),
          (id.isBarrel() ? id.ladder() : id.blade()) + (rowsRunWithAzimuth ? alongRows : -alongRows)};
}

std::string chipMap(const std::string& name, bool isBarrel, const std::vector<ChipCell>& cells, double events) {
  using enum ChipVerdict::Kind;
  Range x{isBarrel ? "module" : "panel; r grows to the right", 0.5, 1.5};
  Range y{isBarrel ? "ladder" : "blade", 0.5, 1.5};
  double highestRate = 0;
  for (const auto& [centre, verdict] : cells) {
    x.high = std::max(x.high, centre.x + chipLength / 2);
    y.high = std::max(y.high, centre.y + chipWidth / 2);
    if (verdict.kind == Good) highestRate = std::max(highestRate, static_cast<double>(verdict.digis) / events);
  }

  Plot plot(name, x, y, isBarrel ? 674 : 440, 340);
  plot.setColours("digis an event", highestRate, Plot::Scale::Linear);
  for (const auto& [centre, verdict] : cells) {
    const double rate = static_cast<double>(verdict.digis) / events;
    std::string colour = rate > 0 ? plot.colourOf(rate) : silentColour;
    if (verdict.kind == Dead) colour = deadColour;
    if (verdict.kind == Hot) colour = hotColour;
    if (verdict.kind == Masked) colour = maskedColour;
    plot.box({centre.x - chipLength / 2, centre.y - chipWidth / 2},
             {centre.x + chipLength / 2, centre.y + chipWidth / 2}, colour,
             fmt::format("module {}, chip {}: {:.2g}", verdict.module, verdict.chip, rate));
  }

  // A few chips are hard to spot, but many rings would hide the map.
  constexpr std::ptrdiff_t mostRings = 40;
  const auto isBad = [](const ChipCell& cell) { return cell.verdict.kind == Dead || cell.verdict.kind == Hot; };
  if (std::ranges::count_if(cells, isBad) > mostRings) return plot.html();
  for (const ChipCell& cell : cells) {
    if (isBad(cell)) plot.ring(cell.centre, cell.verdict.kind == Dead ? deadColour : hotColour);
  }
  return plot.html();
}

}  // namespace

std::string chipMaps(const Geometry& geometry, const ChipVerdicts& verdicts, std::uint64_t events) {
  const std::vector<std::string> names = layerNames(geometry);
  std::string figures;
  for (std::size_t layer = 0; layer < names.size(); ++layer) {
    const std::uint32_t first = geometry.layerStart()[layer];
    std::vector<ChipCell> cells;
    for (std::uint32_t module = first; module < geometry.layerStart()[layer + 1]; ++module) {
      for (std::uint32_t chip = 0; chip < phase1::chipsPerModule; ++chip)
        cells.push_back({centreOnMap(geometry.modules()[module], chip), verdicts.chips[chipIndexOf(module, chip)]});
    }
    if (cells.empty()) continue;
    figures += chipMap(names[layer], geometry.modules()[first].barrel != 0, cells,
                       static_cast<double>(std::max<std::uint64_t>(events, 1)));
  }
  return figures;
}

}  // namespace pixreco::monitoring
