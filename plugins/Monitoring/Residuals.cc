#include <algorithm>
#include <cmath>
#include <stdexcept>

#include <pixreco/framework/Module.h>

#include "NearestHit.h"

namespace pixreco::monitoring {

struct Residuals : Analyzer {
  /// They are whole numbers, so that the order of the events does not matter.
  struct Squares {
    static constexpr double unitsPerCm = 1e5;

    void operator+=(const Squares& other) {
      crossings += other.crossings;
      matched += other.matched;
      x += other.x;
      y += other.y;
    }

    std::uint64_t crossings = 0;
    std::uint64_t matched = 0;
    std::uint64_t x = 0;
    std::uint64_t y = 0;
  };

  Input<Hits> hits{this, "hits", "The reconstructed hits"};
  Input<SimHits> truth{this, "truth", "The true crossing points"};
  Parameter<float> window{this, "window", 0.03F, "The farthest, in cm, that a crossing's nearest hit may be",
                          between(0, 1)};
  State<Squares> squares{this};

  void analyze(const Event& event) const override {
    const View<const Hits> found = event[hits];
    if (!std::ranges::is_sorted(found.detectorIndex())) throw std::runtime_error(hitsOutOfOrder);

    const View<const SimHits> crossings = event[truth];
    Squares& sums = event[squares];
    sums.crossings += crossings.rows();
    for (std::uint32_t row = 0; row < crossings.rows(); ++row) {
      const Residual residual = nearestHit(found, crossings[row], *window);
      if (!residual.found) continue;
      ++sums.matched;
      sums.x += squareInUnits(residual.x);
      sums.y += squareInUnits(residual.y);
    }
  }

  void endJob(Summary& summary) override {
    const Squares sums = squares.merged();
    if (sums.matched == 0) return;
    const auto matched = static_cast<double>(sums.matched);
    summary.add("share of crossings with a hit", matched / static_cast<double>(sums.crossings));
    summary.add("RMS residual in x (um)", rmsInMicrometres(sums.x, matched));
    summary.add("RMS residual in y (um)", rmsInMicrometres(sums.y, matched));
  }

  static std::uint64_t squareInUnits(double cm) {
    const double units = cm * Squares::unitsPerCm;
    return static_cast<std::uint64_t>(units * units);
  }

  static double rmsInMicrometres(std::uint64_t sumOfSquares, double entries) {
    return std::sqrt(static_cast<double>(sumOfSquares) / entries) / Squares::unitsPerCm * micrometresPerCm;
  }
};
PIXRECO_MODULE(Residuals, "Compares hits with the simulation's true crossing points");

}  // namespace pixreco::monitoring
