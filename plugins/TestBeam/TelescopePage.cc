#include "TelescopePage.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "Html.h"
#include "Plot.h"

namespace pixreco::testBeam {
namespace {

using monitoring::HotPixel;
using monitoring::htmlSection;
using monitoring::htmlTable;
using monitoring::Plot;

constexpr std::uint32_t mostBins = 64;
constexpr double plotWidth = 440;
constexpr double plotHeight = 300;
constexpr double mmPerCm = 10;

double perEvent(std::uint64_t count, const Findings& findings) {
  return static_cast<double>(count) / static_cast<double>(std::max<std::uint64_t>(findings.sums.events, 1));
}

/// The hot pixels that fire most, of one plane or of all.
std::vector<HotPixel> hottest(const Findings& findings, std::size_t most, std::optional<std::uint32_t> plane = {}) {
  std::vector<HotPixel> pixels = findings.hotPixels;
  std::erase_if(pixels, [&](const HotPixel& pixel) { return plane && pixel.module != *plane; });
  std::ranges::stable_sort(pixels, std::greater(), &HotPixel::digis);
  pixels.resize(std::min(pixels.size(), most));
  return pixels;
}

std::string overview(const Findings& findings) {
  std::uint64_t clusters = 0;
  for (const PlaneSums& plane : findings.sums.planes) clusters += plane.size.entries();
  std::string figures = monitoring::keyFigure(static_cast<double>(findings.sums.events), "events");
  figures += monitoring::keyFigure(static_cast<double>(findings.modules), findings.modules == 1 ? "plane" : "planes");
  figures += monitoring::keyFigure(static_cast<double>(clusters), "clusters");
  figures += monitoring::faultFigure(findings.hotPixels.size(), "hot pixels");
  figures += monitoring::keyFigure(static_cast<double>(findings.maskedPixels), "masked pixels");
  return fmt::format("<div class=\"row\" id=\"overview\">{}</div>\n", figures);
}

std::string planesSection(const Findings& findings) {
  std::vector<std::vector<std::string>> rows = {{"plane", "detector id", "z (mm)", "columns × rows", "pixels fired",
                                                 "clusters", "clusters an event", "mean size", "mean charge",
                                                 "hot pixels"}};
  for (std::uint32_t index = 0; index < findings.planes.size(); ++index) {
    const ModuleGeometry& module = findings.planes[index].module;
    const PlaneSums& sums = findings.sums.planes[index];
    rows.push_back({std::to_string(index), std::to_string(findings.planes[index].detId),
                    fmt::format("{:g}", module.position[2] * mmPerCm),
                    fmt::format("{} × {}", module.y.pixels, module.x.pixels), std::to_string(sums.pixels.entries()),
                    std::to_string(sums.size.entries()), fmt::format("{:.3f}", perEvent(sums.size.entries(), findings)),
                    fmt::format("{:.2f}", sums.size.mean()), fmt::format("{:.1f}", sums.charge.mean()),
                    std::to_string(std::ranges::count(findings.hotPixels, index, &HotPixel::module))});
  }
  std::string note = "Planes, rows and columns count from 0. Masked pixels are left out everywhere.";
  if (findings.modules > findings.planes.size())
    note += fmt::format(" This page counts only in the first {} planes.", findings.planes.size());
  return htmlSection("planes", "Planes", note, htmlTable(rows));
}

std::string pixelMap(const Findings& findings, std::uint32_t plane) {
  constexpr std::size_t mostRings = 100;
  const HistogramData map = findings.sums.planes[plane].pixels.fitted({"column", -0.5, 1}, {"row", -0.5, 1}, mostBins);
  const auto pixelsInBin = [](const Axis& axis) { return (axis.high() - axis.low()) / axis.bins(); };
  const std::string title = fmt::format("Plane {}: pixel map, in bins of {:g} × {:g}", plane, pixelsInBin(map.axes[0]),
                                        pixelsInBin(map.axes[1]));
  Plot plot = Plot::heatMap(title, "pixels fired", map, plotWidth, plotHeight);
  for (const HotPixel& pixel : hottest(findings, mostRings, plane)) {
    plot.ring({static_cast<double>(pixel.column), static_cast<double>(pixel.row)}, "#d11",
              fmt::format("column {}, row {}: fired {} times", pixel.column, pixel.row, pixel.digis));
  }
  return plot.html();
}

std::string mapsSection(const Findings& findings) {
  std::string figures;
  for (std::uint32_t plane = 0; plane < findings.planes.size(); ++plane) {
    const PlaneSums& sums = findings.sums.planes[plane];
    if (sums.pixels.entries() == 0) continue;
    const HistogramData size = sums.size.fitted();
    const HistogramData charge = sums.charge.fitted();
    figures += pixelMap(findings, plane);
    figures +=
        Plot::outlines(fmt::format("Plane {}: cluster size", plane), "pixels", "clusters", {{"clusters", size}}).html();
    figures += Plot::outlines(fmt::format("Plane {}: cluster charge", plane), "charge", "clusters a bin",
                              {{"clusters", charge}})
                   .html();
  }
  const char* note = "A map shows the part of its plane where pixels fired. The hottest pixels have a red ring.";
  return htmlSection("maps", "Pixel maps and clusters", figures.empty() ? "No pixel has fired." : note, figures);
}

std::string correlationsSection(const Findings& findings) {
  if (findings.planes.size() < 2) return "";
  const std::uint32_t reference = findings.referencePlane;
  std::string figures;
  const auto draw = [&](const char* axis, Span Plane::* span, CountMap PlaneSums::* pairs) {
    const auto scaleOf = [&](std::uint32_t plane) {
      const Span& covered = findings.planes[plane].*span;
      return CountMap::Scale{fmt::format("{} in plane {} (mm)", axis, plane), covered.low * mmPerCm,
                             covered.length * mmPerCm / Span::cells};
    };
    for (std::uint32_t plane = 0; plane < findings.planes.size(); ++plane) {
      const CountMap& counted = findings.sums.planes[plane].*pairs;
      if (counted.entries() == 0) continue;
      const std::string title = fmt::format("Planes {} and {}, in {}", reference, plane, axis);
      const HistogramData map = counted.fitted(scaleOf(reference), scaleOf(plane), mostBins);
      figures += Plot::heatMap(title, "pairs of hits", map, plotWidth, plotHeight).html();
    }
  };
  draw("x", &Plane::x, &PlaneSums::correlationX);
  draw("y", &Plane::y, &PlaneSums::correlationY);

  std::string note = fmt::format(
      "Each hit in plane {} is paired with each hit of its event in another plane. Particles that cross both make a "
      "line. If there is none, the planes are out of step, or one is turned against the geometry.",
      reference);
  if (figures.empty()) note = fmt::format("No event has hits both in plane {} and in another.", reference);
  if (findings.sums.crowdedEvents > 0)
    note += fmt::format(" {} events with too many pairs are left out.", findings.sums.crowdedEvents);
  return htmlSection("correlations", "Correlations", note, figures);
}

std::string hotPixelsSection(const Findings& findings) {
  constexpr std::size_t mostListed = 30;
  std::vector<std::vector<std::string>> rows = {{"plane", "column", "row", "times fired", "an event", "mean nearby"}};
  for (const HotPixel& pixel : hottest(findings, mostListed)) {
    rows.push_back({std::to_string(pixel.module), std::to_string(pixel.column), std::to_string(pixel.row),
                    std::to_string(pixel.digis), fmt::format("{:.3g}", perEvent(pixel.digis, findings)),
                    fmt::format("{:.3g}", pixel.usualDigis)});
  }
  std::string note = fmt::format(
      "A hot pixel fires over ten times as often as those nearby, and by more than chance allows. In this job, any "
      "pixel that fired {} times is found. {}",
      findings.hitsSureToBeHot, findings.maskNote);
  if (findings.hotPixels.size() > mostListed) note += fmt::format(" These are the hottest {}.", mostListed);
  return htmlSection("hot", "Hot pixels", note, findings.hotPixels.empty() ? "" : htmlTable(rows));
}

}  // namespace

std::string renderPage(const monitoring::PageFacts& facts, const Findings& findings) {
  std::string html = monitoring::pageTop(facts);
  html += overview(findings);
  html += planesSection(findings);
  html += mapsSection(findings);
  html += correlationsSection(findings);
  html += hotPixelsSection(findings);
  return html + "</html>\n";
}

}  // namespace pixreco::testBeam
