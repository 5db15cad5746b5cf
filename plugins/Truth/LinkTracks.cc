#include <cmath>
#include <numbers>

#include "Linking.h"
#include "Majority.h"

namespace pixreco::truth {
namespace {

/// A track's five parameters.
struct Perigee {
  double phi, tip, qOverPt, cotTheta, zip;
};

/// The parameters of a particle's helix at its closest point to the beam spot's line. The collision is so near to that
/// point that the first order in their distance is enough.
Perigee perigeeOf(const Particles::Row& particle, const Collisions::Row& origin, MagneticField field) {
  const double cosPhi = std::cos(particle.phi);
  const double sinPhi = std::sin(particle.phi);
  const double pathToOrigin = origin.x * cosPhi + origin.y * sinPhi;
  const double qOverPt = particle.charge / double{particle.pt};
  const double cotTheta = std::sinh(particle.eta);
  return {.phi = particle.phi + qOverPt * field.gevPerCm() * pathToOrigin,
          .tip = origin.x * sinPhi - origin.y * cosPhi,
          .qOverPt = qOverPt,
          .cotTheta = cotTheta,
          .zip = origin.z - cotTheta * pathToOrigin};
}

void compare(const Tracks::Row& track, const Perigee& expected, TrackLinks::Row& link) {
  link.residualPhi = static_cast<float>(std::remainder(track.phi - expected.phi, 2 * std::numbers::pi));
  link.residualTip = static_cast<float>(track.tip - expected.tip);
  link.residualQOverPt = static_cast<float>(track.qOverPt - expected.qOverPt);
  link.residualCotTheta = static_cast<float>(track.cotTheta - expected.cotTheta);
  link.residualZip = static_cast<float>(track.zip - expected.zip);
  link.pullPhi = link.residualPhi / std::sqrt(track.covPhiPhi);
  link.pullTip = link.residualTip / std::sqrt(track.covTipTip);
  link.pullQOverPt = link.residualQOverPt / std::sqrt(track.covQOverPtQOverPt);
  link.pullCotTheta = link.residualCotTheta / std::sqrt(track.covCotThetaCotTheta);
  link.pullZip = link.residualZip / std::sqrt(track.covZipZip);
}

/// Of a particle's tracks, the best has the most hits of that particle. Of equal ones it is the first.
void markDuplicates(const std::vector<std::uint32_t>& trueHits, View<TrackLinks> trackLinks,
                    View<ParticleLinks> particleLinks) {
  for (std::uint32_t row = 0; row < trackLinks.rows(); ++row) {
    if (trackLinks.particle(row) == noLink) continue;
    std::int32_t& best = particleLinks.track(trackLinks.particle(row));
    if (best != noLink && trueHits[best] >= trueHits[row]) {
      trackLinks.duplicate(row) = true;
      continue;
    }
    if (best != noLink) trackLinks.duplicate(best) = true;
    best = static_cast<std::int32_t>(row);
  }
}

}  // namespace

void linkTracks(const Truth& truth, const FoundTracks& found, const ParticlesOfHits& particlesOfHits,
                MagneticField field, float minPurity, View<TrackLinks> trackLinks, View<ParticleLinks> particleLinks) {
  std::vector<std::uint32_t> trueHits(found.tracks.rows());
  std::vector<std::uint32_t> votes;
  for (std::uint32_t row = 0; row < found.tracks.rows(); ++row) {
    const Tracks::Row track = found.tracks[row];
    votes.clear();
    for (const std::uint32_t hit : found.hits.hit().subspan(track.firstHit, track.nHits))
      votes.insert(votes.end(), particlesOfHits[hit].begin(), particlesOfHits[hit].end());
    const Majority majority = majorityOf(votes);
    trueHits[row] = majority.votes;

    TrackLinks::Row link{.particle = noLink, .pt = track.pt, .eta = track.eta};
    if (majority.votes > 0) link.purity = static_cast<float>(majority.votes) / static_cast<float>(track.nHits);
    if (link.purity > minPurity) {
      link.particle = static_cast<std::int32_t>(majority.choice);
      const Particles::Row particle = truth.particles[majority.choice];
      compare(track, perigeeOf(particle, truth.collisions[particle.collision], field), link);
    }
    trackLinks.set(row, link);
  }
  markDuplicates(trueHits, trackLinks, particleLinks);
}

}  // namespace pixreco::truth
