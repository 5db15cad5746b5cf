#include "ValidationSection.h"

#include <fmt/format.h>

#include "EstimatePlots.h"
#include "Html.h"

namespace pixreco::monitoring {
namespace {

using Rates = ValidationHistograms::Rates;
using Errors = ValidationHistograms::Errors;

/// A rate from fewer entries would say little, and its error bar would fill the plot.
constexpr std::uint64_t fewestForPoint = 10;

Range rangeOf(const Variable& variable) {
  return {.label = variable.axis.title(), .logarithmic = variable.logarithmic};
}

Curve percentCurve(const char* name, const Profile& profile) {
  return {name, [data = profile.merged()](std::uint32_t bin) -> std::optional<Estimate> {
            if (data.count(bin) < fewestForPoint) return std::nullopt;
            const Estimate rate = *rateIn(data, bin);
            return Estimate{100 * rate.value, 100 * rate.low, 100 * rate.high};
          }};
}

std::string overall(const char* name, const Profile& profile) {
  const std::optional<Estimate> rate = rateOf(profile.merged());
  return rate ? fmt::format(" {} is {:.3g} %.", name, 100 * rate->value) : "";
}

std::string efficiencyPlot(const Rates& rates) {
  const Variable& variable = rates.variable;
  return curvePlot("Efficiency against " + variable.axis.title(), variable.axis, rangeOf(variable),
                   {"efficiency (%)", 0, 105}, {percentCurve("", rates.efficiency)});
}

std::string fakesPlot(const Rates& rates) {
  const Variable& variable = rates.variable;
  return curvePlot("Fakes and duplicates against " + variable.axis.title(), variable.axis, rangeOf(variable),
                   {"rate (%)"}, {percentCurve("fakes", rates.fakes), percentCurve("duplicates", rates.duplicates)});
}

std::string errorPlots(const Errors& errors) {
  const FittedParameter& parameter = errors.parameter;
  const std::string_view unit = parameter.unit == std::string_view("um") ? "µm" : parameter.unit;
  std::string figures;
  for (std::size_t i = 0; i < errors.variables.size(); ++i) {
    const Variable& variable = *errors.variables[i];
    const HistogramData sizes = errors.sizeAgainst[i].merged();
    const Curve resolution{"", [&](std::uint32_t bin) { return Distribution(sizes, bin).resolution(); }};
    const Range y{.label = fmt::format("resolution ({})", unit)};
    figures += curvePlot(fmt::format("Resolution of {} against {}", parameter.name, variable.axis.title()),
                         variable.axis, rangeOf(variable), y, {resolution});
  }
  return figures + pullPlot(fmt::format("Pull of {}", parameter.name), errors.pull.merged());
}

}  // namespace

std::string ValidationSection::trackRates() const {
  std::string note = fmt::format("Efficiencies are of particles with pt above {} GeV and |eta| below {}.",
                                 *histograms_.minPt, *histograms_.maxEta);
  note += " A plot leaves out the cut on its own variable. Fakes and duplicates are shares of all tracks.";
  note += overall("The efficiency", histograms_.tracksByPileUp.efficiency);
  note += overall("The fake rate", histograms_.tracksByPileUp.fakes);
  note += overall("The duplicate rate", histograms_.tracksByPileUp.duplicates);

  std::string efficiencies;
  std::string fakes;
  for (const Rates* rates : {&histograms_.tracksByPt, &histograms_.tracksByEta, &histograms_.tracksByPileUp}) {
    efficiencies += efficiencyPlot(*rates);
    fakes += fakesPlot(*rates);
  }
  return htmlSection("efficiency", "Track efficiency and fakes", note, efficiencies + fakes);
}

std::string ValidationSection::trackErrors() const {
  std::string figures;
  for (const Errors& errors : histograms_.trackErrors) figures += errorPlots(errors);
  if (figures.empty()) return "";
  return htmlSection("resolutions", "Track resolutions and pulls",
                     "Of the same particles. 68 % of the residuals are smaller than the resolution.", figures);
}

std::string ValidationSection::vertices() const {
  const Rates& byTracks = histograms_.verticesByTracks;
  const Rates& byPileUp = histograms_.verticesByPileUp;
  if (byPileUp.fakes.merged().entries() == 0) return "";

  std::string note =
      fmt::format("The efficiency is of collisions with at least {} tracks.", ValidationHistograms::tracksNeeded);
  note += overall("It", byPileUp.efficiency);
  note += overall("The fake rate", byPileUp.fakes);
  note += overall("The duplicate rate", byPileUp.duplicates);
  const std::string rates =
      efficiencyPlot(byTracks) + efficiencyPlot(byPileUp) + fakesPlot(byTracks) + fakesPlot(byPileUp);
  return htmlSection("vertexValidation", "Vertices against the true collisions", note,
                     errorPlots(histograms_.vertexErrors) + rates);
}

std::string ValidationSection::hits() const {
  const HistogramData inX = histograms_.hitResidualX.merged();
  const HistogramData inY = histograms_.hitResidualY.merged();
  const Curve widthInX{"local x", [&](std::uint32_t layer) { return Distribution(inX, layer).width(); }};
  const Curve widthInY{"local y", [&](std::uint32_t layer) { return Distribution(inY, layer).width(); }};
  const std::string figure =
      curvePlot("Width of the residuals", inX.axes[0], {"layer"}, {"hit − true crossing (µm)"}, {widthInX, widthInY});
  return htmlSection("hitValidation", "Hit residuals by layer", "The width is half of the interval that holds 68 %.",
                     figure);
}

std::string ValidationSection::html() const {
  if (!connected()) return "";
  return trackRates() + trackErrors() + vertices() + hits();
}

}  // namespace pixreco::monitoring
