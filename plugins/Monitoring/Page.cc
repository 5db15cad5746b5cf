#include "Page.h"

#include <fmt/format.h>

#include <algorithm>

#include "DetectorPlots.h"
#include "ErrorPlots.h"
#include "FaultTables.h"
#include "Html.h"
#include "Plot.h"

namespace pixreco::monitoring {
namespace {

/// One of the histograms, so that it can be taken from this job's sums and from the reference's.
using SumsMember = HistogramData Sums::*;

double entriesAnEvent(const Sums& sums, SumsMember histogram) {
  return static_cast<double>((sums.*histogram).entries()) /
         static_cast<double>(std::max<std::uint64_t>(sums.events, 1));
}

/// The histogram, with the reference's scaled to the same number of events.
Plot::Series withReference(const PageContents& page, const char* name, SumsMember histogram) {
  Plot::Series series{name, page.sums.*histogram};
  if (!page.reference || (page.reference->sums.*histogram).axes != series.histogram.axes) return series;
  series.reference = &(page.reference->sums.*histogram);
  series.referenceScale = static_cast<double>(page.sums.events) / static_cast<double>(page.reference->sums.events);
  return series;
}

std::string rateFigure(const PageContents& page, const char* name, SumsMember histogram) {
  const std::string remark =
      page.reference ? fmt::format("reference: {:.0f}", entriesAnEvent(page.reference->sums, histogram)) : "";
  return keyFigure(entriesAnEvent(page.sums, histogram), name, remark);
}

std::string overview(const PageContents& page, const std::string& moreFigures) {
  std::string figures = keyFigure(static_cast<double>(page.sums.events), "events");
  figures += rateFigure(page, "digis an event", &Sums::digis);
  figures += rateFigure(page, "hits an event", &Sums::hits);
  figures += faultFigure(page.sums.errors.entries(), "FED errors");
  figures += faultFigure(page.outliers.dead.size(), "dead modules");
  figures += faultFigure(page.outliers.hot.size(), "hot modules");
  if (!page.outliers.masked.empty())
    figures += keyFigure(static_cast<double>(page.outliers.masked.size()), "masked modules");
  return fmt::format("<div class=\"row\" id=\"overview\">{}{}</div>\n", figures, moreFigures);
}

std::string hitsSection(const Sums& sums) {
  const Plot sideView = Plot::heatMap("In r and z", "hits a bin", sums.rz, 908, 358);
  const Plot endView = Plot::heatMap("In x and y", "hits a bin", sums.xy, 440, 358);
  return htmlSection("hits", "Hits", "", sideView.html() + endView.html());
}

std::string clustersSection(const PageContents& page) {
  constexpr double chargeUnit = 1000;
  const Plot charge = Plot::outlines(
      "Charge", "charge (1000 electrons)", "clusters a bin",
      {withReference(page, "barrel", &Sums::barrelCharge), withReference(page, "disks", &Sums::diskCharge)},
      chargeUnit);
  const Plot size =
      Plot::outlines("Size", "size (pixels)", "clusters",
                     {withReference(page, "barrel", &Sums::barrelSize), withReference(page, "disks", &Sums::diskSize)});
  std::string figures = charge.html() + size.html();
  if (!page.sums.residualX.axes.empty()) {
    const Plot residuals = Plot::outlines(
        "Residuals", "nearest hit − true crossing (µm)", "crossings a bin",
        {withReference(page, "local x", &Sums::residualX), withReference(page, "local y", &Sums::residualY)});
    figures += residuals.html();
  }
  return htmlSection("clusters", "Clusters", "", figures);
}

/// A dot for each module that has digis in the reference.
std::string ratioToReference(const Sums& sums, const Sums& reference) {
  constexpr double highestRatio = 2;  // Higher ones are drawn at this.
  constexpr double margin = 0.05;
  const std::uint32_t modules = sums.digis.axes[0].bins();
  Plot plot("Digis an event, over the reference's", {"module index", -0.5, modules - 0.5},
            {"ratio", -margin, highestRatio + margin}, 674, 300);
  const double scale =
      static_cast<double>(reference.events) / static_cast<double>(std::max<std::uint64_t>(sums.events, 1));
  for (std::uint32_t module = 0; module < modules; ++module) {
    const auto earlier = static_cast<double>(reference.digis.count(module));
    if (earlier == 0) continue;
    const double ratio = scale * static_cast<double>(sums.digis.count(module)) / earlier;
    plot.dot({static_cast<double>(module), std::min(ratio, highestRatio)}, ratio > highestRatio ? hotColour : "#1f62b0",
             fmt::format("module {}: {:.2f}", module, ratio));
  }
  return plot.html();
}

std::string referenceSection(const PageContents& page) {
  if (!page.reference) return "";
  const std::string note = fmt::format("It is {}, with {} events. Its histograms are scaled to this job's events.",
                                       page.reference->path.string(), page.reference->sums.events);
  const Plot hits = Plot::outlines("Hits by module", "module index", "hits", {withReference(page, "all", &Sums::hits)});
  return htmlSection("reference", "Against the reference", note,
                     hits.html() + ratioToReference(page.sums, page.reference->sums));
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

}  // namespace

std::string renderPage(const PageFacts& facts, const PageContents& contents, const OptionalParts& parts) {
  const auto& [geometry, sums, masks, outliers, reference] = contents;
  std::string html = pageTop(facts);
  html += parts.link;
  html += overview(contents, parts.keyFigures);
  html += hitsSection(sums);
  html += clustersSection(contents);
  html += referenceSection(contents);
  html += parts.tracks;
  html += parts.validation;
  html += parts.trends;
  html += htmlSection("occupancy", "Occupancy", mapLegend, occupancyMaps(geometry, sums, outliers));
  html += outliersSection(geometry, outliers, masks);
  html += parts.channels;
  html += errorsSection(sums.errors);
  html += displaySection(geometry, sums.display);
  return html + "</html>\n";
}

}  // namespace pixreco::monitoring
