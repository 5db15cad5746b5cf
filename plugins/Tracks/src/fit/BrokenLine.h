// The broken-line fit of three or four hits: a line in the plane of the arc and z, and a circle in x and y, each with
// kinks for multiple scattering. It has no branches, so that the host fits a vector of tracks at once.
#pragma once

#include "Circle.h"
#include "KinkFit.h"
#include "PreFit.h"

namespace pixreco::detail::tracking {

struct FitSettings {
  float gevPerCm;  ///< The transverse momentum for each cm of radius, with the sign of the field.
  float radiationLengthsPerCm;
  float scatteringScale;
  float scatteringMaxPt;
};

/// The members are the columns of Tracks of the same names. Matrices are over (phi, tip, qOverPt) and (cotTheta, zip).
struct alignas(16) TrackFit {
  float pt, phi, tip, qOverPt, cotTheta, zip, chi2;
  Symmetric3 circleCovariance;
  Symmetric2 lineCovariance;
};

/// The hits in the plane of the arc and z, turned so that the track runs along the first axis.
template <int N>
struct AlongTrack {
  std::array<float, N> path;
  std::array<float, N> offset;
  std::array<float, N - 1> scattering;  ///< The variance of the angle that the track gathers from a hit to the next.
};

template <int N>
PIXRECO_INLINE AlongTrack<N> alongTrack(const std::array<FitHit, N>& hits, const PreFit<N>& helix,
                                        const FitSettings& settings) {
  const float cosine = 1 / helix.secant;
  AlongTrack<N> track;
  PIXRECO_UNROLL
  for (int i = 0; i < N; ++i) {
    track.path[i] = (helix.arc[i] + helix.slope * hits[i].z) * cosine;
    track.offset[i] = ((hits[i].z - hits[0].z) - helix.slope * (helix.arc[i] - helix.arc[0])) * cosine;
  }

  // This is Highland's formula, with its two constants.
  constexpr float scatteringGeV = 0.0136F, logWeight = 0.038F;
  const float pt = math::abs(settings.gevPerCm) / helix.curvature;
  const float momentum = helix.secant * math::select(pt < settings.scatteringMaxPt, pt, settings.scatteringMaxPt);
  const float strength = settings.scatteringScale * math::square(scatteringGeV / momentum);
  PIXRECO_UNROLL
  for (int i = 0; i < N - 1; ++i) {
    const float material = math::abs(track.path[i + 1] - track.path[i]) * settings.radiationLengthsPerCm;
    track.scattering[i] = strength * material * math::square(1 + logWeight * math::log(material));
  }
  return track;
}

struct LineFit {
  float cotTheta, zip;
  Symmetric2 covariance;
  float chi2;
};

template <int N>
PIXRECO_INLINE LineFit fitLine(const std::array<FitHit, N>& hits, const PreFit<N>& helix, const AlongTrack<N>& track) {
  const float slope = helix.slope;
  const float cosine = 1 / helix.secant;
  KinkProblem<N> problem;
  PIXRECO_UNROLL
  for (int i = 0; i < N; ++i) {
    // As in CMSSW, this direction ignores which way the track turns.
    const Vector3 acrossTrack = {-slope * helix.normal[i].y, slope * helix.normal[i].x, 1};
    problem.place[i] = track.path[i];
    problem.value[i] = track.offset[i];
    problem.variance[i] = hits[i].varianceAlong(acrossTrack) * cosine * cosine;
  }
  PIXRECO_UNROLL
  for (int i = 0; i < N - 2; ++i) problem.kinkVariance[i] = track.scattering[i] + track.scattering[i + 1];
  const KinkSolution solution = solve<false>(problem);

  // The first segment gives the direction. The material before the first hit makes it less certain.
  const float offset0 = track.offset[0] + solution.shift0;
  const float offset1 = track.offset[1] + solution.shift1;
  const float perLength = 1 / (track.path[1] - track.path[0]);
  const float tilt = (offset1 - offset0) * perLength;
  Symmetric2 covariance = {solution.covariance.xx, solution.covariance.xy, solution.covariance.yy};
  covariance = covariance.propagated({-perLength, perLength}, {1, 0});
  covariance.xx += track.scattering[0];

  // Follow that segment back to the beam.
  const float intercept = (hits[0].z - slope * helix.arc[0]) * cosine + offset0 - tilt * track.path[0];
  covariance = covariance.propagated({1, 0}, {-track.path[0], 1});

  // Turn the plane back.
  const float perArc = 1 / (1 - tilt * slope);
  const float stretch = helix.secant * perArc;
  const float stretchSquared = stretch * stretch;
  return {
      .cotTheta = (slope + tilt) * perArc,
      .zip = intercept * stretch,
      .covariance = covariance.propagated({stretchSquared, 0}, {intercept * slope * stretchSquared * cosine, stretch}),
      .chi2 = solution.chi2};
}

struct CircleFit {
  Circle circle;  ///< About the beam.
  float chi2;
};

template <int N>
PIXRECO_INLINE CircleFit fitCircle(const std::array<FitHit, N>& hits, const PreFit<N>& helix,
                                   const AlongTrack<N>& track) {
  // Seen along the beam, a kink is larger than it is in space.
  const float projection = helix.secant * helix.secant;
  KinkProblem<N> problem;
  PIXRECO_UNROLL
  for (int i = 0; i < N; ++i) {
    problem.place[i] = helix.arc[i];
    problem.value[i] = helix.distance[i];
    problem.variance[i] = hits[i].varianceAlong({helix.normal[i].x, helix.normal[i].y, 0});
  }
  PIXRECO_UNROLL
  for (int i = 0; i < N - 2; ++i)
    problem.kinkVariance[i] = projection * (track.scattering[i] + track.scattering[i + 1]);
  const KinkSolution solution = solve<true>(problem);

  // Describe the circle about the middle of the chord between the first two fitted points.
  const Vector2 shift0 = solution.shift0 * helix.normal[0];
  const Vector2 shift1 = solution.shift1 * helix.normal[1];
  const Vector2 chord = (hits[1].point - hits[0].point) + (shift1 - shift0);
  const float chordSquared = dot(chord, chord);
  const float sagitta =
      helix.curvature * chordSquared / (4 + 2 * math::sqrt(4 - math::square(helix.curvature) * chordSquared));

  // These derivatives keep CMSSW's mistakes, such as the zeros, so that the covariances compare. docs/tracking.md says
  // how far that puts the errors off.
  const Vector3 ofPhi = {cross(chord, helix.normal[0]) / chordSquared, cross(chord, helix.normal[1]) / chordSquared, 0};
  Circle circle = {.direction = (1 / length(chord)) * chord,
                   .impact = -helix.turn * sagitta,
                   .curvature = helix.turn * (helix.curvature + solution.curvatureChange),
                   .covariance = solution.covariance.propagated(ofPhi, {0, 0, 0}, helix.turn)};

  // The material before the first hit is taken to act at that hit.
  circle = moved(circle, 0.5F * chord);
  circle.covariance.xx += projection * track.scattering[0];
  return {moved(circle, hits[0].point + shift0), solution.chi2};
}

/// Hits on a straight line or at one place give results that are not finite.
template <int N>
PIXRECO_INLINE TrackFit fitBrokenLine(const std::array<FitHit, N>& hits, const FitSettings& settings) {
  const PreFit<N> helix = preFit<N>(hits);
  const AlongTrack<N> track = alongTrack<N>(hits, helix, settings);
  const LineFit line = fitLine<N>(hits, helix, track);
  const CircleFit bend = fitCircle<N>(hits, helix, track);
  const Circle& circle = bend.circle;

  constexpr int degreesOfFreedom = 2 * N - 5;
  const float cmPerGeV = 1 / settings.gevPerCm;
  const Symmetric3& covariance = circle.covariance;
  return {.pt = math::abs(settings.gevPerCm / circle.curvature),
          .phi = math::atan2(circle.direction.y, circle.direction.x),
          .tip = circle.impact,
          .qOverPt = circle.curvature * cmPerGeV,
          .cotTheta = line.cotTheta,
          .zip = line.zip,
          .chi2 = (line.chi2 + bend.chi2) / degreesOfFreedom,
          .circleCovariance = {covariance.xx, covariance.xy, covariance.xz * cmPerGeV, covariance.yy,
                               covariance.yz * cmPerGeV, covariance.zz * cmPerGeV * cmPerGeV},
          .lineCovariance = line.covariance};
}

}  // namespace pixreco::detail::tracking
