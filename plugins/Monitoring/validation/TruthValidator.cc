#include <fmt/format.h>

#include "Estimates.h"
#include "ValidationHistograms.h"

namespace pixreco::monitoring {

class TruthValidator : public Analyzer {
 public:
  LinkInputs links{this};
  ValidationHistograms histograms{this, links};

  void analyze(const Event& event) const override { histograms.fill(event); }

  void endJob(Summary& summary) override {
    const HistogramData fates = histograms.fatesOfSelected.merged();
    if (fates.axes.empty()) return;  // The job has failed before its histograms were made.

    add(summary, "efficiency", shareWith(Fate::Found, fates));
    const HistogramData central = histograms.fatesOfCentral.merged();
    add(summary, "central efficiency", shareWith(Fate::Found, central));
    add(summary, "central, too few layers", shareWith(Fate::TooFewLayers, central));
    add(summary, "central, too few hits", shareWith(Fate::TooFewHits, central));
    add(summary, "central, lost in tracking", shareWith(Fate::LostInTracking, central));
    add(summary, "fake rate", rateOf(histograms.tracksByPileUp.fakes.merged()));
    add(summary, "duplicate rate", rateOf(histograms.tracksByPileUp.duplicates.merged()));
    for (const ValidationHistograms::Errors& errors : histograms.trackErrors) addErrors(summary, errors);

    add(summary, "vertex efficiency", rateOf(histograms.verticesByPileUp.efficiency.merged()));
    add(summary, "vertex fake rate", rateOf(histograms.verticesByPileUp.fakes.merged()));
    add(summary, "vertex duplicate rate", rateOf(histograms.verticesByPileUp.duplicates.merged()));
    addErrors(summary, histograms.vertexErrors);
  }

 private:
  /// A figure that the events were too few for is left out.
  static void add(Summary& summary, std::string name, const std::optional<Estimate>& estimate) {
    if (estimate) summary.add(std::move(name), estimate->value);
  }

  static std::optional<Estimate> shareWith(Fate fate, const HistogramData& fates) {
    const std::uint64_t count = fates.count(static_cast<std::uint32_t>(fate));
    return shareOf(static_cast<double>(count), static_cast<double>(fates.entries()));
  }

  static void addErrors(Summary& summary, const ValidationHistograms::Errors& errors) {
    const FittedParameter& parameter = errors.parameter;
    const HistogramData sizes = errors.size.merged();
    const HistogramData pulls = errors.pull.merged();
    add(summary, fmt::format("{} resolution ({})", parameter.name, parameter.unit), Distribution(sizes).resolution());
    add(summary, fmt::format("{} pull width", parameter.name), Distribution(pulls).width());
  }
};
PIXRECO_MODULE(TruthValidator, "Gives the efficiencies, fake rates, resolutions and pulls of tracks and vertices");

}  // namespace pixreco::monitoring
