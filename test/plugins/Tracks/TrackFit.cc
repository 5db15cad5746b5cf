#include <cmath>
#include <numbers>

#include "DoublePrecisionFit.h"
#include "RunFinders.h"
#include "SinglePrecisionFit.h"
#include "support/Catch.h"

using namespace pixreco;
using namespace pixreco::test;

namespace {

using FiveParameters = std::array<double, 5>;

FiveParameters parametersOf(const Tracks::Row& track) {
  return {track.phi, track.tip, track.qOverPt, track.cotTheta, track.zip};
}

std::array<FiveParameters, 5> covarianceOf(const Tracks::Row& track) {
  return {{{track.covPhiPhi, track.covPhiTip, track.covPhiQOverPt, 0, 0},
           {track.covPhiTip, track.covTipTip, track.covTipQOverPt, 0, 0},
           {track.covPhiQOverPt, track.covTipQOverPt, track.covQOverPtQOverPt, 0, 0},
           {0, 0, 0, track.covCotThetaCotTheta, track.covCotThetaZip},
           {0, 0, 0, track.covCotThetaZip, track.covZipZip}}};
}

/// The variances of the five parameters that follow from moving each hit by its errors along its module's axes.
FiveParameters variancesByDerivatives(const HitList& hits) {
  FiveParameters variances{};
  for (std::size_t moved = 0; moved < hits.size(); ++moved) {
    for (const int axis : {0, 1}) {
      const auto fitShiftedBy = [&](float errors) {
        HitList shifted = hits;
        const float* direction = toyGeometry().modules()[hits[moved].detectorIndex].rotation[axis];
        const float step = errors * std::sqrt(axis == 0 ? hits[moved].xerrLocal : hits[moved].yerrLocal);
        shifted[moved].xGlobal += step * direction[0];
        shifted[moved].yGlobal += step * direction[1];
        shifted[moved].zGlobal += step * direction[2];
        return doublePrecisionFit(shifted, toyGeometry()).parameters;
      };
      const FiveParameters up = fitShiftedBy(0.5F);
      const FiveParameters down = fitShiftedBy(-0.5F);
      for (int i = 0; i < 5; ++i) variances[i] += std::pow(up[i] - down[i], 2);
    }
  }
  return variances;
}

}  // namespace

BACKEND_TEST("The track fit agrees with one in double precision") {
  const HitList hits = randomEvent(5, 400, 20);
  const FoundTracks found = findTracks(backend, hits, phase1Options(TrackMode::Triplets));
  REQUIRE(found.tracks.size() > 120);

  double worstParameter = 0, worstCovariance = 0, worstChi2 = 0;
  for (std::size_t row = 0; row < found.tracks.size(); ++row) {
    const Tracks::Row& track = found.tracks[row];
    HitList own;
    for (const std::uint32_t hit : found.chains[row]) own.push_back(hits[hit]);
    const ReferenceFit want = doublePrecisionFit(own, toyGeometry());
    for (int i = 0; i < 5; ++i) {
      const double error = std::sqrt(want.covariance[i][i]);
      worstParameter = std::max(worstParameter, std::abs(parametersOf(track)[i] - want.parameters[i]) / error);
      for (int k = 0; k < 5; ++k) {
        const double difference = covarianceOf(track)[i][k] - want.covariance[i][k];
        worstCovariance = std::max(worstCovariance, std::abs(difference) / (error * std::sqrt(want.covariance[k][k])));
      }
    }
    worstChi2 = std::max(worstChi2, std::abs(track.chi2 - want.chi2) / (1 + want.chi2));
    CHECK(std::abs(track.pt * track.qOverPt - track.charge) < 1e-6);
    CHECK(std::abs(track.eta - std::asinh(track.cotTheta)) < 2e-6);
  }
  CHECK(worstParameter < 0.01);
  CHECK(worstCovariance < 0.001);
  CHECK(worstChi2 < 0.005);
}

BACKEND_TEST("The track fit gives back a particle that did not scatter") {
  for (const Particle& particle : {Particle{0.9, -2, 0.7, 3, -1}, Particle{40, 1, -4.5, -2, 1}}) {
    const FoundTracks found = findTracks(backend, hitsOf(particle));
    REQUIRE(found.tracks.size() == 1);
    const Tracks::Row track = found.tracks[0];
    CHECK(track.charge == particle.charge);
    CHECK(std::abs(track.pt / particle.pt - 1) < 0.01);
    CHECK(std::abs(track.phi - particle.phi) < 1e-5);
    CHECK(std::abs(track.tip) < 2e-5);
    CHECK(std::abs(track.cotTheta - particle.cotTheta) < 1e-5);
    CHECK(std::abs(track.zip - particle.z) < 2e-5);
    CHECK(track.chi2 < 1e-3);
  }
}

TEST_CASE("The covariance of a track through tilted modules agrees with numerical derivatives") {
  // The derivatives cannot see scattering, so the hits get large errors, and the fit is told that there is none.
  HitList hits = hitsOf({.pt = 3, .phi = 1, .cotTheta = 5.5});
  REQUIRE(hits.size() == 4);
  REQUIRE(toyGeometry().modules()[hits[1].detectorIndex].barrel == 0);
  for (Hits::Row& hit : hits) {
    hit.xerrLocal = 1e-4F;
    hit.yerrLocal = 4e-4F;
  }
  const FiveParameters want = variancesByDerivatives(hits);
  const detail::tracking::TrackFit fit = fitFirstHits<4>(hits, toyGeometry(), 0);
  CHECK(std::abs(fit.circleCovariance.zz / want[2] - 1) < 0.03);
  CHECK(std::abs(fit.lineCovariance.xx / want[3] - 1) < 0.03);
  CHECK(std::abs(fit.lineCovariance.yy / want[4] - 1) < 0.03);

  // Those of phi and tip are CMSSW's, which come out too small when the hits' errors are all that counts.
  CHECK(fit.circleCovariance.xx < want[0]);
  CHECK(fit.circleCovariance.xx > want[0] / 2);
  CHECK(fit.circleCovariance.yy < want[1]);
  CHECK(fit.circleCovariance.yy > want[1] / 4);
}

BACKEND_TEST("A negative field flips the charges and nothing else") {
  const HitList hits = randomEvent(1, 100, 0);
  const TrackOptions options = phase1Options(TrackMode::Quadruplets);
  const FoundTracks normal = findTracks(backend, hits, options);
  const FoundTracks flipped = findTracks(backend, hits, options, toyGeometry(), {-MagneticField::cmsTesla});
  REQUIRE(normal.tracks.size() > 15);
  REQUIRE(flipped.chains == normal.chains);
  for (std::size_t i = 0; i < normal.tracks.size(); ++i) {
    CHECK(flipped.tracks[i].charge == -normal.tracks[i].charge);
    CHECK(flipped.tracks[i].qOverPt == -normal.tracks[i].qOverPt);
    CHECK(flipped.tracks[i].covPhiQOverPt == -normal.tracks[i].covPhiQOverPt);
    CHECK(flipped.tracks[i].pt == normal.tracks[i].pt);
    CHECK(flipped.tracks[i].tip == normal.tracks[i].tip);
  }
}

BACKEND_TEST("Degenerate hits give no track or a finite one") {
  const auto alongX = [](double slope, double sideways) {
    return HitList{hitAt(0, 2.9, 0, 2.9 * slope), hitAt(1, 6.8, sideways, 6.8 * slope), hitAt(2, 10.9, 0, 10.9 * slope),
                   hitAt(3, 16, 0, 16 * slope)};
  };
  // Each three of these hits are on a circle, but the first, the third and the fourth are on a line.
  HitList straightEnds = alongX(0.1, 1e-3);
  straightEnds.push_back(hitAt(3, 16, 1e-3, 1.6));
  HitList atOnePlace = hitsOf({});
  atOnePlace.push_back(hitAt(2, atOnePlace[1].xGlobal, atOnePlace[1].yGlobal, atOnePlace[1].zGlobal));
  HitList withoutErrors = hitsOf({});
  for (Hits::Row& hit : withoutErrors) hit.xerrLocal = std::nanf("");

  TrackOptions options = phase1Options(TrackMode::Triplets);
  for (LayerPair& pair : options.pairs) pair.innerZ = {};
  std::uint32_t tuples = 0;
  for (const HitList& hits : {alongX(0.1, 0), straightEnds, atOnePlace, alongX(1e6, 1e-3), withoutErrors}) {
    const FoundTracks found = findTracks(backend, inModuleOrder(hits), options);
    tuples += found.tuples;
    for (const Tracks::Row& track : found.tracks) {
      CHECK(std::isfinite(track.pt + track.eta + track.chi2));
      for (const double value : parametersOf(track)) CHECK(std::isfinite(value));
      for (const FiveParameters& row : covarianceOf(track))
        CHECK(std::isfinite(row[0] + row[1] + row[2] + row[3] + row[4]));
    }
  }
  CHECK(tuples >= 4);
  CHECK(findTracks(backend, withoutErrors).tuples == 1);
  CHECK(findTracks(backend, withoutErrors).tracks.empty());
}
