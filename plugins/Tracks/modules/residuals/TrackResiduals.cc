#include <fmt/format.h>

#include <cmath>

#include <pixreco/DataFormats/Hits.h>
#include <pixreco/Tracks/TrackOptions.h>
#include <pixreco/conditions/Geometry.h>
#include <pixreco/conditions/MagneticField.h>
#include <pixreco/framework/Module.h>

#include "../NotNegative.h"
#include "UnbiasedFit.h"

namespace pixreco::residuals {

PIXRECO_TABLE(HitsOnTracks,
              (std::uint32_t, track, "", "Row of the track in its event"),
              (std::uint32_t, hit, "", "Row of the hit in its event"),
              (std::uint16_t, detectorIndex, "", "Module index"),
              (std::uint16_t, layer, "", "Layer index"),
              (float, eta, "", "The track's pseudorapidity"),
              (float, cotAlpha, "", "The track's slope dx/dz in the module's frame"),
              (float, cotBeta, "", "Its slope dy/dz there"),
              (float, normalCharge, "e", "Cluster charge times the sensor's thickness over the path in it"),
              (float, residualX, "cm", "xLocal less that of a fit without this hit; NaN for a triplet"),
              (float, residualY, "cm", "The same for yLocal"),
              (float, varianceX, "cm^2", "Expected variance of residualX"),
              (float, varianceY, "cm^2", "Expected variance of residualY"));

class TrackResiduals : public Module {
  static inline const TrackOptions defaults = {};

 public:
  Input<Hits> hits{this, "hits", "The hits"};
  Input<Tracks> tracks{this, "tracks", "The tracks that were found in them"};
  Input<TrackHits> trackHits{this, "tracks", "The hits of those tracks"};
  Output<HitsOnTracks> residuals{this, "residuals", "A row for each hit of each track, as in the track hits"};

  Parameter<float> radiationLengthsPerCm{this, "radiationLengthsPerCm", defaults.radiationLengthsPerCm,
                                         "The material, as in PixelTracks", between(1e-9, 1e3)};
  Parameter<float> scatteringScale{this, "scatteringScale", defaults.scatteringScale, "As in PixelTracks",
                                   notNegative()};
  Parameter<float> scatteringMaxPt{this, "scatteringMaxPt", defaults.scatteringMaxPt, "As in PixelTracks, in GeV",
                                   between(1e-3, 1e6)};

  Condition<Geometry> geometry{this};
  Condition<MagneticField> field{this};

  void produce(Event& event) const {
    const detail::tracking::FitSettings settings = {.gevPerCm = static_cast<float>(event[field].gevPerCm()),
                                                    .radiationLengthsPerCm = *radiationLengthsPerCm,
                                                    .scatteringScale = *scatteringScale,
                                                    .scatteringMaxPt = *scatteringMaxPt};
    TableBuilder<HitsOnTracks> table = event.make(residuals);
    for (std::uint32_t trackRow = 0; trackRow < event[tracks].rows(); ++trackRow) {
      const Tracks::Row track = event[tracks][trackRow];
      const std::span<const std::uint32_t> hitRows = hitRowsOf(event, trackRow);
      std::vector<SensorHit> sensorHits;
      for (const std::uint32_t hitRow : hitRows) sensorHits.push_back(sensorHitAt(event, hitRow));

      const std::vector<HitOnTrack> fits = fitWithoutEachHit(track, sensorHits, settings);
      for (std::size_t i = 0; i < fits.size(); ++i) table.append(rowOf(event, trackRow, hitRows[i], fits[i]));
    }
  }

 private:
  // The tables may come from a file or from any plugin, so these two check the rows that they refer to.

  std::span<const std::uint32_t> hitRowsOf(const Event& event, std::uint32_t trackRow) const {
    const std::size_t first = event[tracks].firstHit(trackRow);
    const std::size_t count = event[tracks].nHits(trackRow);
    if (first + count > event[trackHits].rows())
      throw std::runtime_error(fmt::format("track {} has hits that the track hits lack", trackRow));
    return event[trackHits].hit().subspan(first, count);
  }

  SensorHit sensorHitAt(const Event& event, std::uint32_t row) const {
    if (row >= event[hits].rows())
      throw std::runtime_error(fmt::format("a track has hit {}, which the hits lack", row));
    const Hits::Row hit = event[hits][row];
    const auto modules = event[geometry].modules().host();
    if (hit.detectorIndex >= modules.size())
      throw std::runtime_error(fmt::format("hit {} is in a module that the geometry does not have", row));

    const auto axis = [&](int i) {
      const auto& direction = modules[hit.detectorIndex].rotation[i];
      return detail::tracking::Vector3{direction[0], direction[1], direction[2]};
    };
    const detail::tracking::FitHit inPlane = {.point = {hit.xGlobal, hit.yGlobal},
                                              .z = hit.zGlobal,
                                              .localX = axis(0),
                                              .localY = axis(1),
                                              .varianceX = hit.xerrLocal,
                                              .varianceY = hit.yerrLocal};
    return {inPlane, axis(2)};
  }

  HitsOnTracks::Row rowOf(const Event& event, std::uint32_t trackRow, std::uint32_t hitRow,
                          const HitOnTrack& fit) const {
    const std::uint16_t module = event[hits].detectorIndex(hitRow);
    return {.track = trackRow,
            .hit = hitRow,
            .detectorIndex = module,
            .layer = static_cast<std::uint16_t>(event[geometry].modules().host()[module].layer),
            .eta = event[tracks].eta(trackRow),
            .cotAlpha = fit.direction.x / fit.direction.z,
            .cotBeta = fit.direction.y / fit.direction.z,
            .normalCharge = static_cast<float>(event[hits].charge(hitRow)) * std::abs(fit.direction.z),
            .residualX = fit.residualX,
            .residualY = fit.residualY,
            .varianceX = fit.varianceX,
            .varianceY = fit.varianceY};
  }
};
PIXRECO_MODULE(TrackResiduals,
               "Gives each hit of a track its angles, its charge for normal incidence, and its unbiased residual");

}  // namespace pixreco::residuals
