// Declares and fills the section's histograms. TrackSectionHtml.cc draws them.
#include "TrackSection.h"

#include <cmath>
#include <numbers>

#include "../DetectorPlots.h"

namespace pixreco::monitoring {
namespace {

constexpr double micrometresInCm = 1e4;

/// It reaches as far as the Phase-2 tracker does.
Axis etaAxis() { return {44, -4.4, 4.4, "eta"}; }
Axis phiAxis() { return {36, -std::numbers::pi, std::numbers::pi, "phi (rad)"}; }

}  // namespace

template <class T>
detail::GivenOrDerived<Axis> TrackSection::with(const Input<T>& input, const Axis& axis) {
  return [&input, axis](const Conditions&) { return input.connected() ? axis : Axis(); };
}

detail::GivenOrDerived<Axis> TrackSection::withAnyInput(const Axis& axis) const {
  return [this, axis](const Conditions&) { return connected() ? axis : Axis(); };
}

detail::GivenOrDerived<Axis> TrackSection::layerAxis() {
  return [this](const Conditions& known) {
    if (!connected()) return Axis();
    const Geometry& geometry = known[geometry_];
    layerNames_ = layerNames(geometry);
    return Axis(geometry.layers(), -0.5, geometry.layers() - 0.5, "layer index");
  };
}

TrackSection::TrackSection(Analyzer* owner, const Input<Hits>& hits, const Condition<Geometry>& geometry)
    : hits_(hits),
      geometry_(geometry),
      tracks_(owner, "tracks", "The tracks; with them it runs on the host", optional),
      vertices_(owner, "vertices", "The vertices; with them it runs on the host", optional),
      trackPt_(owner, "trackPt", "Tracks by pt", with(tracks_, {60, 0, 6, "pt (GeV)"})),
      trackEta_(owner, "trackEta", "Tracks by eta", with(tracks_, etaAxis())),
      trackPhi_(owner, "trackPhi", "Tracks by phi", with(tracks_, phiAxis())),
      trackTip_(owner, "trackTip", "Tracks by tip", with(tracks_, {100, -1000, 1000, "tip (um)"})),
      trackZip_(owner, "trackZip", "Tracks by zip", with(tracks_, {40, -20, 20, "zip (cm)"})),
      trackChi2_(owner, "trackChi2", "Tracks by chi2", with(tracks_, {50, 0, 10, "chi2 / ndof"})),
      trackTipByPhi_(owner, "trackTipByPhi", "The tracks' tip in um, by phi", with(tracks_, phiAxis())),
      trackHitsByEta_(owner, "trackHitsByEta", "The hits of a track, by eta", with(tracks_, etaAxis())),
      trackPtByEta_(owner, "trackPtByEta", "The pt in GeV of the tracks below 10 GeV, by eta",
                    with(tracks_, etaAxis())),
      vertexCount_(owner, "vertexCount", "Events by their vertices", with(vertices_, {100, -0.5, 199.5, "vertices"})),
      vertexZ_(owner, "vertexZ", "Vertices by z", with(vertices_, {40, -20, 20, "z (cm)"})),
      vertexTracks_(owner, "vertexTracks", "Vertices by their tracks", with(vertices_, {100, 0.5, 100.5, "tracks"})),
      barrelChargeByEta_(owner, "barrelChargeByEta", "The barrel hits' charge, by eta", withAnyInput(etaAxis())),
      barrelLengthByEta_(owner, "barrelLengthByEta", "Their length in pixels, by eta", withAnyInput(etaAxis())),
      diskChargeByEta_(owner, "diskChargeByEta", "The disk hits' charge, by eta", withAnyInput(etaAxis())),
      layerEta_(owner, "layerEta", "Hits by eta and layer", withAnyInput(etaAxis()), layerAxis()),
      layerCharge_(owner, "layerCharge", "Hits by charge and layer",
                   withAnyInput({50, 0, 200'000, "charge (electrons)"}), layerAxis()) {}

void TrackSection::fill(const Event& event) const {
  if (tracks_.connected()) fillTracks(event);
  if (vertices_.connected()) fillVertices(event);
  fillHits(event);
}

void TrackSection::fillTracks(const Event& event) const {
  // A nearly straight track can have any pt, and one such would ruin the mean.
  constexpr float maxPtInMean = 10;
  const View<const Tracks> tracks = event[tracks_];
  for (std::uint32_t row = 0; row < tracks.rows(); ++row) {
    const Tracks::Row track = tracks[row];
    event[trackPt_].fill(track.pt);
    event[trackEta_].fill(track.eta);
    event[trackPhi_].fill(track.phi);
    event[trackTip_].fill(micrometresInCm * track.tip);
    event[trackZip_].fill(track.zip);
    event[trackChi2_].fill(track.chi2);
    event[trackTipByPhi_].fill(track.phi, micrometresInCm * track.tip);
    event[trackHitsByEta_].fill(track.eta, track.nHits);
    if (track.pt < maxPtInMean) event[trackPtByEta_].fill(track.eta, track.pt);
  }
}

void TrackSection::fillVertices(const Event& event) const {
  const View<const Vertices> vertices = event[vertices_];
  event[vertexCount_].fill(vertices.rows());
  for (const float z : vertices.z()) event[vertexZ_].fill(z);
  for (const std::uint32_t tracks : vertices.nTracks()) event[vertexTracks_].fill(tracks);
}

void TrackSection::fillHits(const Event& event) const {
  constexpr double sizeUnitsInPixel = 8;
  const View<const Hits> hits = event[hits_];
  const auto modules = event[geometry_].modules().host();
  const Histogram2D::Filler layerEta = event[layerEta_];
  const Histogram2D::Filler layerCharge = event[layerCharge_];
  const Profile::Filler barrelCharge = event[barrelChargeByEta_];
  const Profile::Filler diskCharge = event[diskChargeByEta_];
  const Profile::Filler barrelLength = event[barrelLengthByEta_];
  for (std::uint32_t row = 0; row < hits.rows(); ++row) {
    const ModuleGeometry& module = modules[hits.detectorIndex(row)];
    const float eta = std::asinh(hits.zGlobal(row) / hits.rGlobal(row));
    layerEta.fill(eta, module.layer);
    layerCharge.fill(hits.charge(row), module.layer);
    if (module.barrel == 0) {
      diskCharge.fill(eta, hits.charge(row));
      continue;
    }
    barrelCharge.fill(eta, hits.charge(row));
    const bool isWhole = hits.clusterSizeY(row) > 0;  // At a module's edge, part of the cluster may be missing.
    if (isWhole) barrelLength.fill(eta, hits.clusterSizeY(row) / sizeUnitsInPixel);
  }
}

}  // namespace pixreco::monitoring
