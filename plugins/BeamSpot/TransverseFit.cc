#include "TransverseFit.h"

#include <algorithm>

namespace pixreco::beam {
namespace {

/// The least-squares solution, with its covariance.
struct Crossing {
  double x, y;
  double xx, xy, yy;

  /// The square of the track's distance from where the other tracks cross, in units of its error. The fit has been
  /// pulled towards the track, so the residual's variance is the track's less the fit's.
  double chi2Of(const Impact& impact) const {
    const double byX = impact.sinPhi;
    const double byY = -impact.cosPhi;
    const double residual = impact.tip - (x * byX + y * byY);
    const double varianceOfFit = byX * byX * xx + 2 * byX * byY * xy + byY * byY * yy;
    const double variance = impact.variance - varianceOfFit;
    return variance > 0 ? residual * residual / variance : 0;
  }
};

std::optional<Crossing> crossingOf(const std::vector<Impact>& impacts) {
  double weightXX = 0;
  double weightXY = 0;
  double weightYY = 0;
  double sumX = 0;
  double sumY = 0;
  for (const Impact& impact : impacts) {
    const double byX = impact.sinPhi;
    const double byY = -impact.cosPhi;
    weightXX += byX * byX / impact.variance;
    weightXY += byX * byY / impact.variance;
    weightYY += byY * byY / impact.variance;
    sumX += byX * impact.tip / impact.variance;
    sumY += byY * impact.tip / impact.variance;
  }

  // The determinant over the square of the trace is about the square of the spread of the tracks' directions.
  constexpr double leastSpread = 0.01;
  const double determinant = weightXX * weightYY - weightXY * weightXY;
  const double trace = weightXX + weightYY;
  if (determinant <= leastSpread * leastSpread * trace * trace) return std::nullopt;

  const double xx = weightYY / determinant;
  const double xy = -weightXY / determinant;
  const double yy = weightXX / determinant;
  return Crossing{.x = xx * sumX + xy * sumY, .y = xy * sumX + yy * sumY, .xx = xx, .xy = xy, .yy = yy};
}

}  // namespace

std::optional<TransversePosition> fitTransversePosition(std::vector<Impact> impacts, std::uint32_t minTracks) {
  constexpr double maxChi2 = 9;
  // Each round takes all the tracks, so without a limit the time could grow as their square.
  constexpr int mostLeftOut = 100;
  for (int leftOut = 0; leftOut <= mostLeftOut && impacts.size() >= minTracks; ++leftOut) {
    const std::optional<Crossing> fit = crossingOf(impacts);
    if (!fit) return std::nullopt;
    const auto worst = std::ranges::max_element(impacts, {}, [&](const Impact& impact) { return fit->chi2Of(impact); });
    if (fit->chi2Of(*worst) <= maxChi2)
      return TransversePosition{fit->x, fit->y, fit->xx, fit->yy, static_cast<std::uint32_t>(impacts.size())};
    impacts.erase(worst);
  }
  return std::nullopt;
}

}  // namespace pixreco::beam
