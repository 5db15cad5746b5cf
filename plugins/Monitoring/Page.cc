#include "Page.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "DetectorPlots.h"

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

constexpr std::size_t mostListed = 200;

std::string section(const char* id, const char* heading, const std::string& note, const std::string& contents) {
  return fmt::format("<section id=\"{}\"><h2>{}</h2>{}<div class=\"row\">\n{}</div></section>\n", id, heading,
                     note.empty() ? "" : "<p>" + escaped(note) + "</p>", contents);
}

std::string table(const std::vector<std::vector<std::string>>& rows) {
  std::string html = "<table>";
  for (const auto& row : rows) {
    html += "<tr>";
    for (const std::string& cell : row)
      html += fmt::format("<{0}>{1}</{0}>", &row == rows.data() ? "th" : "td", escaped(cell));
    html += "</tr>\n";
  }
  return html + "</table>";
}

double total(const Counter& counter) {
  return static_cast<double>(std::reduce(counter.counts.begin(), counter.counts.end()));
}

double highest(const Counter& counter) {
  return counter.counts.empty() ? 0 : static_cast<double>(std::ranges::max(counter.counts));
}

std::string overview(const PageFacts& facts, const Histograms& sums, const std::vector<Outlier>& outliers) {
  std::string html = fmt::format("<title>{0}</title>\n<h1>{0}</h1>\n", escaped(facts.title));
  if (!facts.complete) html += "<p class=\"warning\">Incomplete: the job failed or was stopped.</p>\n";
  constexpr std::size_t mostNamed = 6;
  std::string inputs;
  for (std::size_t i = 0; i < std::min(facts.inputs.size(), mostNamed); ++i)
    inputs += (i > 0 ? ", " : "") + facts.inputs[i].string();
  if (facts.inputs.size() > mostNamed) inputs += fmt::format(" and {} more", facts.inputs.size() - mostNamed);
  if (!inputs.empty()) html += fmt::format("<p id=\"inputs\">From {}</p>\n", escaped(inputs));

  std::uint64_t errors = 0;
  for (const auto& [fed, types] : sums.errors) {
    for (const auto& [type, count] : types) errors += count;
  }
  const auto events = static_cast<double>(std::max<std::uint64_t>(sums.events, 1));
  const auto figure = [](double value, const char* name) {
    return fmt::format("<div class=\"figure\"><b>{:.0f}</b>{}</div>", value, name);
  };
  const auto hot = static_cast<double>(std::ranges::count(outliers, true, &Outlier::hot));
  return html + "<div class=\"row\" id=\"overview\">" + figure(static_cast<double>(sums.events), "events") +
         figure(total(sums.digis) / events, "digis an event") + figure(total(sums.hits) / events, "hits an event") +
         figure(static_cast<double>(errors), "FED errors") +
         figure(static_cast<double>(outliers.size()) - hot, "dead modules") + figure(hot, "hot modules") + "</div>\n";
}

std::string hitMaps(const Layout& layout, const Histograms& sums) {
  const auto map = [](const char* title, const Counter& counts, const char* xLabel, const Binning& across,
                      const char* yLabel, const Binning& up, double width) {
    Plot plot(title, {xLabel, across.low, across.high}, {yLabel, up.low, up.high}, width, 358);
    plot.setColours("hits a bin", highest(counts), true);
    plot.heatMap(counts, across, up);
    return plot.html();
  };
  return map("In r and z", sums.rz, "z (cm)", layout.z, "r (cm)", layout.r, 908) +
         map("In x and y", sums.xy, "x (cm)", layout.xy, "y (cm)", layout.xy, 440);
}

std::string clusterPlots(const Histograms& sums) {
  return Plot::histogram("Charge", "charge (1000 electrons)", "clusters a bin", Histograms::chargeAxis,
                         {{"barrel", sums.barrelCharge}, {"disks", sums.diskCharge}})
             .html() +
         Plot::histogram("Size", "size (pixels)", "clusters", Histograms::sizeAxis,
                         {{"barrel", sums.barrelSize}, {"disks", sums.diskSize}})
             .html();
}

std::string residualPlot(const Histograms& sums) {
  return Plot::histogram("Residuals", "nearest hit − true crossing (µm)", "crossings a bin", Histograms::residualAxis,
                         {{"local x", sums.residualX}, {"local y", sums.residualY}})
      .html();
}

const char* nameOfError(std::uint32_t type) {
  static const std::map<std::uint32_t, const char*> names = {
      {25, "masked channel"}, {28, "FIFO nearly full"}, {29, "timeout"},     {30, "TBM trailer"},
      {31, "event number"},   {32, "wrong FED id"},     {33, "bad trailer"}, {34, "wrong size"},
      {36, "invalid chip"},   {37, "invalid pixel"},    {39, "CRC"},         {40, "overflow"}};
  return names.contains(type) ? names.at(type) : "";
}

std::string errorPlots(const Histograms& sums) {
  if (sums.errors.empty()) return "";
  std::map<std::uint32_t, std::uint64_t> byType;
  std::uint64_t most = 0;
  for (const auto& [fed, types] : sums.errors) {
    for (const auto& [type, count] : types) {
      byType[type] += count;
      most = std::max(most, count);
    }
  }
  Plot plot("By FED and type", {"FED id", sums.errors.begin()->first - 4.5, sums.errors.rbegin()->first + 4.5},
            {"error type", byType.begin()->first - 4.5, byType.rbegin()->first + 4.5}, 908, 320);
  plot.setColours("errors", static_cast<double>(most), true);
  for (const auto& [fed, types] : sums.errors) {
    for (const auto& [type, count] : types) {
      plot.box({fed - 0.5, type - 0.5}, {fed + 0.5, type + 0.5}, plot.colourOf(static_cast<double>(count)),
               fmt::format("FED {}, {}: {}", fed, nameOfError(type), count));
    }
  }
  std::vector<std::vector<std::string>> rows = {{"type", "meaning", "errors"}};
  for (const auto& [type, count] : byType)
    rows.push_back({std::to_string(type), nameOfError(type), std::to_string(count)});
  return plot.html() + table(rows);
}

std::string outlierList(const Layout& layout, const std::vector<Outlier>& outliers) {
  const std::vector<std::string> names = layerNames(layout.geometry);
  std::string tables;
  for (const bool hot : {false, true}) {
    std::vector<std::vector<std::string>> rows = {
        {hot ? "hot module" : "dead module", "detector id", "layer", "digis", "its peers' median"}};
    for (const Outlier& outlier : outliers) {
      if (outlier.hot != hot || rows.size() > mostListed) continue;
      const ModuleGeometry& module = layout.geometry.modules()[outlier.module];
      rows.push_back({std::to_string(outlier.module), std::to_string(module.detId), names[module.layer],
                      std::to_string(outlier.digis), std::to_string(outlier.usualDigis)});
    }
    if (rows.size() > 1) tables += table(rows);
  }
  return tables;
}

}  // namespace

std::string renderPage(const PageFacts& facts, const Layout& layout, const Histograms& sums,
                       const std::vector<Outlier>& outliers) {
  const Display& display = sums.display;
  return std::string(pageStart) + head + overview(facts, sums, outliers) +
         section("hits", "Hits", "", hitMaps(layout, sums)) +
         section("clusters", "Clusters", "", clusterPlots(sums) + (facts.hasTruth ? residualPlot(sums) : "")) +
         section("occupancy", "Occupancy", "A grey module has had no digi.", occupancyMaps(layout, sums)) +
         section("display", "One event's busiest modules",
                 display.modules.empty()
                     ? "No event has a cluster."
                     : fmt::format("Event {} of run {}. Each cluster has a colour; grey pixels were removed.",
                                   display.id.event, display.id.run),
                 moduleDisplays(layout, display)) +
         section("errors", "FED errors", sums.errors.empty() ? "None." : "", errorPlots(sums)) +
         section("outliers", "Dead and hot modules",
                 fmt::format(
                     "{} A dead module has no digi where its peers have many, which takes some events to tell. A hot "
                     "one has over four times their digis.",
                     outliers.empty() ? "None." : fmt::format("Up to {} of each are listed.", mostListed)),
                 outlierList(layout, outliers)) +
         "</html>\n";
}

}  // namespace pixreco::monitoring
