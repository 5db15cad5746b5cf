#include "ValidationHistograms.h"

#include <fmt/format.h>

#include <cmath>
#include <stdexcept>

namespace pixreco::monitoring {
namespace {

constexpr double umPerCm = 1e4;

const Variable againstPt{"Pt",
                         Axis::withEdges({0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1,   1.25, 1.5, 2,
                                          3,   4,    6,   10,  15,  20,  30,  50,  70,  100, 200, 500,  1000},
                                         "pt (GeV)"),
                         true};
const Variable againstEta{"Eta", Axis(42, -4.2, 4.2, "eta")};
const Variable againstPileUp{
    "PileUp", Axis::withEdges({0,   5,   10,  15,  20,  25,  30,  35,  40,  45,  50,  55,  60,  65,  70,   80,  90,
                               100, 120, 140, 160, 180, 190, 200, 210, 220, 240, 260, 300, 400, 600, 1000, 2500},
                              "pile-up")};
const Variable againstTracks{
    "Tracks", Axis::withEdges({2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 25, 30, 40, 60, 100, 200, 1000}, "tracks"), true};

/// The residual of qOverPt is given as a share of its true value.
constexpr FittedParameter trackParameters[] = {{"phi", "mrad", 1e3},
                                               {"tip", "um", umPerCm},
                                               {"qOverPt", "%", 100},
                                               {"cotTheta", "0.001", 1e3},
                                               {"zip", "um", umPerCm}};
constexpr FittedParameter vertexParameter = {"vertexZ", "um", umPerCm};

Axis sizeAxis(const FittedParameter& parameter) {
  return {60, -2, 4, fmt::format("log10 of |residual of {}| ({})", parameter.name, parameter.unit)};
}

Axis fateAxis() { return {4, 0, 4, "found, too few layers, too few hits, lost in tracking"}; }
Axis hitResidualAxis() { return {200, -150, 150, "hit - true crossing (um)"}; }

Fate fateOf(const ParticleLinks::Row& particle) {
  if (particle.track != noLink) return Fate::Found;
  if (particle.nLayers < ValidationHistograms::layersNeeded) return Fate::TooFewLayers;
  if (particle.nLayersWithHit < ValidationHistograms::layersNeeded) return Fate::TooFewHits;
  return Fate::LostInTracking;
}

void fillFakesAndDuplicates(const Event& event, const ValidationHistograms::Rates& rates, double x, bool isFake,
                            bool isDuplicate) {
  event[rates.fakes].fill(x, isFake ? 1 : 0);
  event[rates.duplicates].fill(x, isDuplicate ? 1 : 0);
}

double logarithmOfSize(const ValidationHistograms::Errors& errors, double residual) {
  return std::log10(std::abs(residual) * errors.parameter.unitsPerValue);
}

}  // namespace

ValidationHistograms::Rates::Rates(const ValidationHistograms& all, const std::string& object, const Variable& against)
    : variable(against),
      efficiency(all.owner_, object + "EfficiencyBy" + against.name, "Efficiency", all.ifConnected(against.axis)),
      fakes(all.owner_, object + "FakesBy" + against.name, "Fake rate", all.ifConnected(against.axis)),
      duplicates(all.owner_, object + "DuplicatesBy" + against.name, "Duplicate rate", all.ifConnected(against.axis)) {}

ValidationHistograms::Errors::Errors(const ValidationHistograms& all, FittedParameter ofParameter,
                                     const Variable& first, const Variable& second)
    : parameter(ofParameter),
      variables{&first, &second},
      pull(all.owner_, fmt::format("{}Pull", parameter.name), fmt::format("Pull of {}", parameter.name),
           all.ifConnected(Axis(160, -8, 8, "residual / error"))),
      size(all.owner_, fmt::format("{}Residual", parameter.name), "Size of the residuals",
           all.ifConnected(sizeAxis(parameter))),
      sizeAgainst{Histogram2D(all.owner_, fmt::format("{}ResidualBy{}", parameter.name, first.name),
                              "Size of the residuals", all.ifConnected(first.axis), sizeAxis(parameter)),
                  Histogram2D(all.owner_, fmt::format("{}ResidualBy{}", parameter.name, second.name),
                              "Size of the residuals", all.ifConnected(second.axis), sizeAxis(parameter))} {}

ValidationHistograms::ValidationHistograms(Analyzer* owner, const LinkInputs& links)
    : owner_(owner),
      links_(links),
      minPt(owner, "truthMinPt", 1, "Efficiencies and resolutions are of particles above this pt, in GeV",
            between(0, 1e4)),
      maxEta(owner, "truthMaxEta", 2.5, "And below this |eta|", between(0, 10)),
      geometry(owner),
      tracksByPt(*this, "track", againstPt),
      tracksByEta(*this, "track", againstEta),
      tracksByPileUp(*this, "track", againstPileUp),
      verticesByTracks(*this, "vertex", againstTracks),
      verticesByPileUp(*this, "vertex", againstPileUp),
      fatesOfSelected(owner, "fates", "What became of the selected particles", ifConnected(fateAxis())),
      fatesOfCentral(owner, "centralFates", "What became of the central ones", ifConnected(fateAxis())),
      vertexErrors(*this, vertexParameter, againstTracks, againstPileUp),
      hitResidualX(owner, "hitResidualXByLayer", "Residuals in local x", layerAxis(), hitResidualAxis()),
      hitResidualY(owner, "hitResidualYByLayer", "Residuals in local y", layerAxis(), hitResidualAxis()) {
  for (const FittedParameter& parameter : trackParameters)
    trackErrors.emplace_back(*this, parameter, againstPt, againstEta);
}

detail::GivenOrDerived<Axis> ValidationHistograms::ifConnected(Axis axis) const {
  return [this, whenUsed = std::move(axis)](const Conditions&) { return links_.connected() ? whenUsed : Axis(); };
}

detail::GivenOrDerived<Axis> ValidationHistograms::layerAxis() const {
  return [this](const Conditions& known) {
    const std::uint32_t layers = known[geometry].layers();
    return links_.connected() ? Axis(layers, -0.5, layers - 0.5, "layer") : Axis();
  };
}

void ValidationHistograms::fill(const Event& event) const {
  const std::uint32_t particles = event[links_.particles].rows();
  for (const std::int32_t particle : event[links_.tracks].particle()) {
    if (particle < noLink || particle >= std::int64_t{particles})
      throw std::runtime_error(
          fmt::format("a track refers to particle {}, but there are only {}", particle, particles));
  }

  const double pileUp = event[links_.collisions].rows() - 1.;
  fillParticles(event, pileUp);
  fillTracks(event, pileUp);
  fillVertices(event, pileUp);

  const View<const HitLinks> hits = event[links_.hits];
  const Histogram2D::Filler inX = event[hitResidualX];
  const Histogram2D::Filler inY = event[hitResidualY];
  for (std::uint32_t row = 0; row < hits.rows(); ++row) {
    if (hits.crossing(row) == noLink) continue;
    inX.fill(hits.layer(row), hits.residualX(row) * umPerCm);
    inY.fill(hits.layer(row), hits.residualY(row) * umPerCm);
  }
}

/// A histogram against pt leaves out the cut on pt, and one against eta the cut on eta.
void ValidationHistograms::fillParticles(const Event& event, double pileUp) const {
  const View<const ParticleLinks> particles = event[links_.particles];
  for (std::uint32_t row = 0; row < particles.rows(); ++row) {
    const ParticleLinks::Row particle = particles[row];
    const double found = particle.track != noLink ? 1 : 0;
    const auto fate = static_cast<double>(fateOf(particle));
    if (passesEta(particle)) event[tracksByPt.efficiency].fill(particle.pt, found);
    if (!passesPt(particle)) continue;
    event[tracksByEta.efficiency].fill(particle.eta, found);
    if (std::abs(particle.eta) < centralEta) event[fatesOfCentral].fill(fate);
    if (!passesEta(particle)) continue;
    event[tracksByPileUp.efficiency].fill(pileUp, found);
    event[fatesOfSelected].fill(fate);
  }
}

void ValidationHistograms::fillTracks(const Event& event, double pileUp) const {
  const View<const TrackLinks> tracks = event[links_.tracks];
  for (std::uint32_t row = 0; row < tracks.rows(); ++row) {
    const TrackLinks::Row track = tracks[row];
    const bool isFake = track.particle == noLink;
    fillFakesAndDuplicates(event, tracksByPt, track.pt, isFake, track.duplicate);
    fillFakesAndDuplicates(event, tracksByEta, track.eta, isFake, track.duplicate);
    fillFakesAndDuplicates(event, tracksByPileUp, pileUp, isFake, track.duplicate);
    if (isFake || track.duplicate) continue;

    const ParticleLinks::Row particle = event[links_.particles][track.particle];
    const float residuals[] = {track.residualPhi, track.residualTip, track.residualQOverPt * particle.pt,
                               track.residualCotTheta, track.residualZip};
    const float pulls[] = {track.pullPhi, track.pullTip, track.pullQOverPt, track.pullCotTheta, track.pullZip};
    for (std::size_t i = 0; i < trackErrors.size(); ++i) {
      const Errors& errors = trackErrors[i];
      const double size = logarithmOfSize(errors, residuals[i]);
      if (passesEta(particle)) event[errors.sizeAgainst[0]].fill(particle.pt, size);
      if (passesPt(particle)) event[errors.sizeAgainst[1]].fill(particle.eta, size);
      if (!passesPt(particle) || !passesEta(particle)) continue;
      event[errors.size].fill(size);
      event[errors.pull].fill(pulls[i]);
    }
  }
}

void ValidationHistograms::fillVertices(const Event& event, double pileUp) const {
  const View<const CollisionLinks> collisions = event[links_.collisions];
  for (std::uint32_t row = 0; row < collisions.rows(); ++row) {
    if (collisions.nTracks(row) < tracksNeeded) continue;
    const double found = collisions.vertex(row) != noLink ? 1 : 0;
    event[verticesByTracks.efficiency].fill(collisions.nTracks(row), found);
    event[verticesByPileUp.efficiency].fill(pileUp, found);
  }

  const View<const VertexLinks> vertices = event[links_.vertices];
  for (std::uint32_t row = 0; row < vertices.rows(); ++row) {
    const VertexLinks::Row vertex = vertices[row];
    const bool isFake = vertex.collision == noLink;
    fillFakesAndDuplicates(event, verticesByTracks, vertex.nTracks, isFake, vertex.duplicate);
    fillFakesAndDuplicates(event, verticesByPileUp, pileUp, isFake, vertex.duplicate);
    if (isFake || vertex.duplicate) continue;

    const double size = logarithmOfSize(vertexErrors, vertex.residualZ);
    event[vertexErrors.sizeAgainst[0]].fill(vertex.nTracks, size);
    event[vertexErrors.sizeAgainst[1]].fill(pileUp, size);
    event[vertexErrors.size].fill(size);
    event[vertexErrors.pull].fill(vertex.pullZ);
  }
}

}  // namespace pixreco::monitoring
