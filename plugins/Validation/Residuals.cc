#include <cmath>

#include <pixreco/DataFormats/Hits.h>
#include <pixreco/DataFormats/SimHits.h>
#include <pixreco/framework/Module.h>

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
    const View<const Hits> found = event[hits];
    const View<const SimHits> crossings = event[truth];
    for (std::uint32_t i = 0; i < crossings.rows(); ++i) {
      Sums best{.crossings = 1};
      double nearest = std::pow(*window * Sums::unitsPerCm, 2);
      for (const std::uint16_t& module : std::ranges::equal_range(found.detectorIndex(), crossings.detectorIndex(i))) {
        const std::size_t hit = &module - found.detectorIndex().data();
        const double x = (found.xLocal(hit) - crossings.xLocal(i)) * Sums::unitsPerCm;
        const double y = (found.yLocal(hit) - crossings.yLocal(i)) * Sums::unitsPerCm;
        if (x * x + y * y > nearest) continue;
        nearest = x * x + y * y;
        best = {1, 1, static_cast<std::uint64_t>(x * x), static_cast<std::uint64_t>(y * y)};
      }
      event[sums] += best;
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
