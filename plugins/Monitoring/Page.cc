#include "Page.h"

#include <fmt/format.h>

#include <algorithm>

#include "DetectorPlots.h"
#include "ErrorPlots.h"
#include "Html.h"
#include "Plot.h"

namespace pixreco::monitoring {
namespace {

constexpr std::size_t mostOutliersListed = 200;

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
  std::string html = pageTop(facts);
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
