#include "Page.h"

#include <fmt/format.h>

#include <algorithm>

#include "DetectorPlots.h"
#include "ErrorPlots.h"
#include "Html.h"
#include "Plot.h"

namespace pixreco::monitoring {
namespace {

constexpr const char* head = R"(<html lang="en"><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
body { font: 15px/1.45 system-ui, sans-serif; color: #1c2430; background: #f3f5f8; max-width: 1424px; margin: auto; padding: 8px 20px 40px }
h1 { margin: 12px 0 4px; overflow-wrap: anywhere }
h2 { margin: 22px 0 4px; font-size: 19px }
p { margin: 4px 0 8px; color: #4a5565; overflow-wrap: anywhere }
.warning { color: #a11; font-weight: 600 }
.row { display: flex; flex-wrap: wrap; gap: 8px; align-items: flex-start }
figure, table, .figure { background: #fff; border: 1px solid #dde2e9; border-radius: 6px; margin: 0; padding: 6px 8px }
figure { max-width: calc(100% - 18px) }
figure > svg { display: block; width: 100% }
figcaption { font-weight: 600; font-size: 14px }
.figure { padding: 6px 16px; color: #4a5565 }
.figure b { display: block; font-size: 22px; color: #1c2430 }
.frame { fill: none; stroke: #667 }
.tick { font-size: 11px; fill: #445 }
.label { font-size: 12px; fill: #1c2430 }
.key { font-size: 11px }
th, td { padding: 2px 10px; text-align: right }
</style>
)";

constexpr std::size_t mostInputsNamed = 6;
constexpr std::size_t mostOutliersListed = 200;

std::string inputsParagraph(const std::vector<std::filesystem::path>& inputs) {
  if (inputs.empty()) return "";
  std::string names;
  for (std::size_t i = 0; i < std::min(inputs.size(), mostInputsNamed); ++i) {
    if (i > 0) names += ", ";
    names += inputs[i].string();
  }
  if (inputs.size() > mostInputsNamed) names += fmt::format(" and {} more", inputs.size() - mostInputsNamed);
  return fmt::format("<p id=\"inputs\">From {}</p>\n", escaped(names));
}

std::string heading(const PageFacts& facts) {
  std::string html = fmt::format("<title>{0}</title>\n<h1>{0}</h1>\n", escaped(facts.title));
  if (!facts.complete) html += "<p class=\"warning\">Incomplete: the job failed or was stopped.</p>\n";
  return html + inputsParagraph(facts.inputs);
}

std::string keyFigure(double value, const char* name) {
  return fmt::format("<div class=\"figure\"><b>{:.0f}</b>{}</div>", value, name);
}

std::string overview(const Sums& sums, const Outliers& outliers) {
  const auto events = static_cast<double>(std::max<std::uint64_t>(sums.events, 1));
  std::string figures = keyFigure(static_cast<double>(sums.events), "events");
  figures += keyFigure(static_cast<double>(sums.digis.entries()) / events, "digis an event");
  figures += keyFigure(static_cast<double>(sums.hits.entries()) / events, "hits an event");
  figures += keyFigure(static_cast<double>(sums.errors.entries()), "FED errors");
  figures += keyFigure(static_cast<double>(outliers.dead.size()), "dead modules");
  figures += keyFigure(static_cast<double>(outliers.hot.size()), "hot modules");
  return fmt::format("<div class=\"row\" id=\"overview\">{}</div>\n", figures);
}

std::string hitsSection(const Sums& sums) {
  const Plot sideView = Plot::heatMap("In r and z", "hits a bin", sums.rz, 908, 358);
  const Plot endView = Plot::heatMap("In x and y", "hits a bin", sums.xy, 440, 358);
  return htmlSection("hits", "Hits", "", sideView.html() + endView.html());
}

std::string clustersSection(const Sums& sums) {
  constexpr double chargeUnit = 1000;
  const Plot charge = Plot::outlines("Charge", "charge (1000 electrons)", "clusters a bin",
                                     {{"barrel", sums.barrelCharge}, {"disks", sums.diskCharge}}, chargeUnit);
  const Plot size =
      Plot::outlines("Size", "size (pixels)", "clusters", {{"barrel", sums.barrelSize}, {"disks", sums.diskSize}});
  std::string figures = charge.html() + size.html();
  if (!sums.residualX.axes.empty()) {
    const Plot residuals = Plot::outlines("Residuals", "nearest hit − true crossing (µm)", "crossings a bin",
                                          {{"local x", sums.residualX}, {"local y", sums.residualY}});
    figures += residuals.html();
  }
  return htmlSection("clusters", "Clusters", "", figures);
}

std::string displaySection(const Geometry& geometry, const Display& display) {
  std::string note = "No event has a cluster.";
  if (!display.modules.empty()) {
    note = fmt::format("Event {} of run {}. Each cluster has a colour; grey pixels were removed.", display.id.event,
                       display.id.run);
  }
  return htmlSection("display", "One event's busiest modules", note, moduleDisplays(geometry, display));
}

std::string errorsSection(const HistogramData& errors) {
  std::string note;
  if (errors.entries() == 0) note = "None.";
  if (errors.entriesOutside() > 0)
    note = fmt::format("{} of an unknown FED or type are not shown.", errors.entriesOutside());
  return htmlSection("errors", "FED errors", note, errorPlots(errors));
}

std::string outlierTable(const Geometry& geometry, const char* kind, const std::vector<Outlier>& outliers) {
  if (outliers.empty()) return "";
  const std::vector<std::string> layers = layerNames(geometry);
  std::vector<std::vector<std::string>> rows = {{kind, "detector id", "layer", "digis", "its peers' median"}};
  for (std::size_t i = 0; i < std::min(outliers.size(), mostOutliersListed); ++i) {
    const Outlier& outlier = outliers[i];
    const ModuleGeometry& module = geometry.modules()[outlier.module];
    rows.push_back({std::to_string(outlier.module), std::to_string(module.detId), layers[module.layer],
                    std::to_string(outlier.digis), std::to_string(outlier.usualDigis)});
  }
  return htmlTable(rows);
}

std::string outliersSection(const Geometry& geometry, const Outliers& outliers) {
  const bool none = outliers.dead.empty() && outliers.hot.empty();
  std::string note = none ? "None." : fmt::format("Up to {} of each are listed.", mostOutliersListed);
  note += " A dead module has no digi where its peers have many, which takes some events to tell.";
  note += " A hot one has over four times their digis.";
  const std::string tables =
      outlierTable(geometry, "dead module", outliers.dead) + outlierTable(geometry, "hot module", outliers.hot);
  return htmlSection("outliers", "Dead and hot modules", note, tables);
}

}  // namespace

std::string renderPage(const PageFacts& facts, const Geometry& geometry, const Sums& sums, const Outliers& outliers) {
  std::string html(pageStart);
  html += head;
  html += heading(facts);
  html += overview(sums, outliers);
  html += hitsSection(sums);
  html += clustersSection(sums);
  html += htmlSection("occupancy", "Occupancy", "A grey module has had no digi.", occupancyMaps(geometry, sums));
  html += displaySection(geometry, sums.display);
  html += errorsSection(sums.errors);
  html += outliersSection(geometry, outliers);
  return html + "</html>\n";
}

}  // namespace pixreco::monitoring
