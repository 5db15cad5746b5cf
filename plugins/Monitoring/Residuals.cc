#include <cmath>

#include <pixreco/framework/Module.h>

#include "NearestHit.h"

namespace pixreco {

struct Residuals : Analyzer {
  /// Whole numbers, so that the order of the events does not matter.
  struct Sums {
    static constexpr double unitsPerCm = 1e5;

    void operator+=(const Sums& other) {
      crossings += other.crossings;
      matched += other.matched;
      squaresX += other.squaresX;
      squaresY += other.squaresY;
    }

    std::uint64_t crossings = 0, matched = 0, squaresX = 0, squaresY = 0;
  };

  Input<Hits> hits{this, "hits", "The reconstructed hits"};
  Input<SimHits> truth{this, "truth", "The true crossing points"};
  Parameter<float> window{this, "window", 0.03F, "The farthest, in cm, that a crossing's nearest hit may be",
                          between(0, 1)};
  State<Sums> sums{this};

  void analyze(const Event& event) const override {
    const View<const SimHits> crossings = event[truth];
    const auto square = [](double cm) { return static_cast<std::uint64_t>(std::pow(cm * Sums::unitsPerCm, 2)); };
    for (std::uint32_t i = 0; i < crossings.rows(); ++i) {
      const std::optional<Residual> residual = nearestHit(event[hits], crossings[i], *window);
      event[sums] += residual ? Sums{1, 1, square(residual->x), square(residual->y)} : Sums{.crossings = 1};
    }
  }

  void endJob(Summary& summary) override {
    const Sums all = sums.merged();
    if (all.matched == 0) return;
    const auto matched = static_cast<double>(all.matched);
    const auto micrometres = [&](std::uint64_t squares) {
      return std::sqrt(static_cast<double>(squares) / matched) / Sums::unitsPerCm * 1e4;
    };
    summary.add("share of crossings with a hit", matched / static_cast<double>(all.crossings));
    summary.add("RMS residual in x (um)", micrometres(all.squaresX));
    summary.add("RMS residual in y (um)", micrometres(all.squaresY));
  }
};
PIXRECO_MODULE(Residuals, "Compares hits with the simulation's true crossing points");

}  // namespace pixreco
