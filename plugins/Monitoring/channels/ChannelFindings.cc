#include "ChannelFindings.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <tuple>

#include <pixreco/conditions/Phase1Numbering.h>

#include "../DetectorPlots.h"
#include "../FaultTables.h"
#include "ChipMaps.h"
#include "Html.h"
#include "PageTop.h"

namespace pixreco::monitoring {
namespace {

using enum ChipVerdict::Kind;

std::string chipTable(const ChannelFindings& found, const ChipVerdicts& chips, ChipVerdict::Kind kind,
                      const char* heading) {
  FaultTable table(found.geometry, heading, {"chip", "FED", "link", "digis", "its peers'"});
  const Cabling* cabling = found.masks.chips.cabling;
  for (const ChipVerdict& verdict : chips.ofKind(kind)) {
    const phase1::ChipOrigin origin =
        phase1::originOfChip(found.geometry.modules()[verdict.module].detId, verdict.chip);
    std::optional<Cabling::Chip> readout;
    if (cabling != nullptr) readout = phase1::readoutOf(*cabling, verdict.module, origin.row, origin.column);
    table.add(verdict.module, {std::to_string(verdict.chip), readout ? std::to_string(readout->fed) : "",
                               readout ? std::to_string(readout->link) : "", std::to_string(verdict.digis),
                               kind == Masked ? "" : std::to_string(verdict.usualDigis)});
  }
  return table.html();
}

std::string chipSections(const ChannelFindings& found, const ChipVerdicts& chips) {
  const std::string note =
      "A chip's peers are those at its place in the other ladders or blades. It is dead if it has no digi where theirs "
      "are 6 standard deviations above zero, and hot if it is as far above three times theirs. " +
      found.doubtAboutChips();
  std::string tables = chipTable(found, chips, Dead, "dead chip in module");
  tables += chipTable(found, chips, Hot, "hot chip in module");
  tables += chipTable(found, chips, Masked, "masked chip in module");
  return htmlSection("chips", "Chips", mapLegend, chipMaps(found.geometry, chips, found.events)) +
         htmlSection("badChips", "Dead, hot and masked chips", note, tables);
}

std::string pixelSection(const ChannelFindings& found, const PixelVerdicts& pixels) {
  std::string note =
      "A pixel is hot if it fires more often than chance allows at ten times the rate of those around it. ";
  note += found.doubtAboutPixels();
  if (found.doubtAboutPixels().empty())
    note += fmt::format("Any pixel that has fired in {} of the {} events is found.", pixels.digisSureToBeFound,
                        found.events);
  if (const std::size_t masked = found.masks.pixels.pixels.size(); masked > 0)
    note += fmt::format(" The job has masked {} pixels.", masked);

  FaultTable table(found.geometry, "hot pixel in module", {"row", "column", "digis", "its peers' mean"});
  for (const HotPixel& pixel : pixels.hot) {
    table.add(pixel.module, {std::to_string(pixel.row), std::to_string(pixel.column), std::to_string(pixel.digis),
                             fmt::format("{:.2g}", pixel.usualDigis)});
  }
  return htmlSection("hotPixels", "Hot pixels", note, table.html());
}

/// Without this, a page that lists no bad module would pass for a proof that the detector is healthy.
std::string untestedSection(const ChannelFindings& found) {
  std::string note;
  if (!found.chips && found.geometry.sensors() == Geometry::Sensors::Phase1)
    note += "To look for dead and hot chips, give Monitor 'chips: true'. ";
  if (!found.pixels) note += "To look for hot pixels, give Monitor 'pixels: true'.";
  return note.empty() ? "" : htmlSection("untested", "Not tested", note, "");
}

}  // namespace

std::string ChannelFindings::doubtAboutChips() const {
  if (!chips) return "";
  if (masks.chips.regional) return "Only regions were unpacked, so the chips cannot be compared.";
  if (events < ChipVerdicts::fewestEvents)
    return fmt::format("There are too few events to judge the chips; that takes at least {}.",
                       ChipVerdicts::fewestEvents);
  if (chips->tooQuietToTell == 0) return "";
  const std::string remedy = chips->eventsNeeded > 0 ? fmt::format("; that takes about {}", chips->eventsNeeded) : "";
  return fmt::format("There are too few events to tell whether {} chips are dead{}.", chips->tooQuietToTell, remedy);
}

std::string ChannelFindings::doubtAboutPixels() const {
  if (!pixels || pixels->digisSureToBeFound <= events) return "";
  return fmt::format("There are too few events to find all hot pixels; in some places one would have to fire {} times.",
                     pixels->digisSureToBeFound);
}

void ChannelFindings::addTo(Summary& summary) const {
  if (chips) {
    summary.add("dead chips", static_cast<double>(chips->ofKind(Dead).size()));
    summary.add("hot chips", static_cast<double>(chips->ofKind(Hot).size()));
    summary.add("masked chips", static_cast<double>(chips->ofKind(Masked).size()));
    summary.add("chips with too few events", static_cast<double>(chips->tooQuietToTell));
  }
  if (pixels) summary.add("hot pixels", static_cast<double>(pixels->hot.size()));
}

std::string ChannelFindings::keyFigures() const {
  std::string figures;
  if (chips) {
    const std::size_t untold = chips->tooQuietToTell;
    figures += faultFigure(chips->ofKind(Dead).size(), "dead chips",
                           untold > 0 ? fmt::format("{} need more events", untold) : "");
    figures += faultFigure(chips->ofKind(Hot).size(), "hot chips",
                           events < ChipVerdicts::fewestEvents ? "too few events" : "");
    figures += keyFigure(static_cast<double>(chips->ofKind(Masked).size()), "masked chips");
  }
  if (pixels)
    figures += faultFigure(pixels->hot.size(), "hot pixels", doubtAboutPixels().empty() ? "" : "too few events");
  return figures;
}

std::string ChannelFindings::sections() const {
  std::string html;
  if (chips) html += chipSections(*this, *chips);
  if (pixels) html += pixelSection(*this, *pixels);
  return html + untestedSection(*this);
}

std::string ChannelFindings::badChipsCsv() const {
  std::set<detail::ChipName> bad = masks.chips.listed;
  if (chips) {
    for (const ChipVerdict& verdict : chips->chips) {
      if (verdict.kind == Dead || verdict.kind == Hot) bad.insert({verdict.module, verdict.chip});
    }
  }
  std::string text = "module,chip\n";
  for (const auto& [module, chip] : bad) text += fmt::format("{},{}\n", module, chip);
  return text;
}

std::string ChannelFindings::noisyPixelsCsv() const {
  std::vector<HotPixel> noisy = pixels ? pixels->hot : std::vector<HotPixel>();
  for (const auto& [module, row, column] : masks.pixels.pixels) noisy.push_back({module, row, column});
  if (chips) std::erase_if(noisy, [&](const HotPixel& pixel) { return chips->of(geometry, pixel).kind != Good; });
  std::ranges::sort(noisy, {}, [](const HotPixel& pixel) { return std::tuple(pixel.module, pixel.row, pixel.column); });

  std::string text = monitoring::noisyPixelsCsv(noisy);
  for (const std::uint32_t module : masks.pixels.wholeModules) text += fmt::format("{},,\n", module);
  return text;
}

}  // namespace pixreco::monitoring
