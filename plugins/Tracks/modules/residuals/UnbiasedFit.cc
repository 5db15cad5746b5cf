// The track's own helix serves as a reference. Each hit is off it by u, across the track in x and y, and by v, across
// the track and across u. The fit is linear in those offsets:
//
//     u = a + b s + c s^2 + kinks        v = d + e s + kinks        s: the path along the track
//
// Let V be the offsets' covariance, from the hits' errors and the kinks, and A their derivatives by a to e. Then the
// top left block W of the inverse of [V A; A' 0] gives chi2 = offsets' W offsets. Leaving a hit out is the same as
// letting it move freely, and the move that makes chi2 least is its residual. So one inverse serves all the hits.
#include "UnbiasedFit.h"

#include <cmath>

#include "Matrix.h"

namespace pixreco::residuals {
namespace {

using detail::tracking::FitSettings;
using detail::tracking::Vector2;
using detail::tracking::Vector3;

/// Where the reference helix passes a hit.
struct Passage {
  double arc;  ///< In x and y, from the closest point to the beam.
  double path;
  double u, v;
  Vector3 direction;           ///< in the module's frame
  Vector2 uByLocal, vByLocal;  ///< How u and v change with the hit's local x and y.
};

Vector3 inFrameOf(const SensorHit& hit, double x, double y, double z) {
  const Vector3 global = {static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)};
  return {dot(global, hit.localX), dot(global, hit.localY), dot(global, hit.localZ)};
}

Passage passageAt(const Tracks::Row& track, double curvature, const SensorHit& hit) {
  // The hit is seen from the closest point to the beam. A positive curvature turns the track to the right.
  const double cosPhi = std::cos(double{track.phi});
  const double sinPhi = std::sin(double{track.phi});
  const double ahead = hit.point.x * cosPhi + hit.point.y * sinPhi;
  const double right = hit.point.x * sinPhi - hit.point.y * cosPhi - track.tip;
  const double turn = std::atan2(curvature * ahead, 1 - curvature * right);
  const double arc = turn / curvature;
  const double radii = std::hypot(curvature * ahead, 1 - curvature * right);

  const double cosDip = 1 / std::hypot(1., track.cotTheta);
  const double sinDip = track.cotTheta * cosDip;
  const double x = std::cos(track.phi - turn);
  const double y = std::sin(track.phi - turn);
  const Vector3 alongU = inFrameOf(hit, -y, x, 0);
  const Vector3 alongV = inFrameOf(hit, -sinDip * x, -sinDip * y, cosDip);
  return {.arc = arc,
          .path = arc / cosDip,
          .u = (radii - 1) / curvature,
          .v = (hit.z - track.zip - arc * track.cotTheta) * cosDip,
          .direction = inFrameOf(hit, cosDip * x, cosDip * y, sinDip),
          .uByLocal = {alongU.x, alongU.y},
          .vByLocal = {alongV.x, alongV.y}};
}

/// The variance of the angle that the track gathers from one hit to the next, as the broken-line fit has it.
double scatteringBetween(const Passage& from, const Passage& to, const Tracks::Row& track,
                         const FitSettings& settings) {
  // alongTrack() has the scattering formula. It is given two made-up hits on the helix, with only the values it reads.
  detail::tracking::PreFit<2> helix{};
  helix.curvature = std::abs(settings.gevPerCm * track.qOverPt);
  helix.slope = track.cotTheta;
  helix.secant = std::hypot(1.F, track.cotTheta);
  helix.arc = {static_cast<float>(from.arc), static_cast<float>(to.arc)};
  std::array<detail::tracking::FitHit, 2> ends{};
  ends[0].z = helix.slope * helix.arc[0];
  ends[1].z = helix.slope * helix.arc[1];
  return detail::tracking::alongTrack<2>(ends, helix, settings).scattering[0];
}

// A hit's two offsets have these rows in the matrix. The rows of a to e follow those of the last hit.
std::size_t uRow(std::size_t hit) { return 2 * hit; }
std::size_t vRow(std::size_t hit) { return 2 * hit + 1; }
constexpr std::size_t parameters = 5;

void addHitErrors(Matrix& system, std::span<const SensorHit> hits, std::span<const Passage> passages) {
  for (std::size_t i = 0; i < hits.size(); ++i) {
    const auto covariance = [&](Vector2 a, Vector2 b) {
      return double{a.x} * b.x * hits[i].varianceX + double{a.y} * b.y * hits[i].varianceY;
    };
    const Passage& passage = passages[i];
    system(uRow(i), uRow(i)) = covariance(passage.uByLocal, passage.uByLocal);
    system(vRow(i), vRow(i)) = covariance(passage.vByLocal, passage.vByLocal);
    system.setSymmetric(uRow(i), vRow(i), covariance(passage.uByLocal, passage.vByLocal));
  }
}

/// A kink at an inner hit moves all later hits, each by its distance from there.
void addKink(Matrix& system, std::span<const Passage> passages, std::size_t kink, double variance) {
  for (std::size_t i = kink + 1; i < passages.size(); ++i) {
    for (std::size_t j = kink + 1; j < passages.size(); ++j) {
      const double levers = (passages[i].path - passages[kink].path) * (passages[j].path - passages[kink].path);
      system(uRow(i), uRow(j)) += variance * levers;
      system(vRow(i), vRow(j)) += variance * levers;
    }
  }
}

void addDerivatives(Matrix& system, std::span<const Passage> passages) {
  const std::size_t first = uRow(passages.size());
  for (std::size_t i = 0; i < passages.size(); ++i) {
    const double s = passages[i].path;
    system.setSymmetric(uRow(i), first, 1);
    system.setSymmetric(uRow(i), first + 1, s);
    system.setSymmetric(uRow(i), first + 2, s * s);
    system.setSymmetric(vRow(i), first + 3, 1);
    system.setSymmetric(vRow(i), first + 4, s);
  }
}

/// Finds the move of one hit within its module that makes chi2 least.
HitOnTrack leaveOut(std::size_t hit, const Matrix& weights, std::span<const Passage> passages) {
  // Half the derivatives of chi2 by the hit's u and v.
  double slopeU = 0;
  double slopeV = 0;
  for (std::size_t i = 0; i < passages.size(); ++i) {
    slopeU += weights(uRow(hit), uRow(i)) * passages[i].u + weights(uRow(hit), vRow(i)) * passages[i].v;
    slopeV += weights(vRow(hit), uRow(i)) * passages[i].u + weights(vRow(hit), vRow(i)) * passages[i].v;
  }

  // The same by its local x and y, and half the second derivatives.
  const Vector2 u = passages[hit].uByLocal;
  const Vector2 v = passages[hit].vByLocal;
  const double slopeX = slopeU * u.x + slopeV * v.x;
  const double slopeY = slopeU * u.y + slopeV * v.y;
  const double uu = weights(uRow(hit), uRow(hit));
  const double uv = weights(uRow(hit), vRow(hit));
  const double vv = weights(vRow(hit), vRow(hit));
  const double xx = uu * u.x * u.x + 2 * uv * u.x * v.x + vv * v.x * v.x;
  const double xy = uu * u.x * u.y + uv * u.x * v.y + uv * u.y * v.x + vv * v.x * v.y;
  const double yy = uu * u.y * u.y + 2 * uv * u.y * v.y + vv * v.y * v.y;

  const double determinant = xx * yy - xy * xy;
  return {.direction = passages[hit].direction,
          .residualX = static_cast<float>((yy * slopeX - xy * slopeY) / determinant),
          .residualY = static_cast<float>((xx * slopeY - xy * slopeX) / determinant),
          .varianceX = static_cast<float>(yy / determinant),
          .varianceY = static_cast<float>(xx / determinant)};
}

}  // namespace

std::vector<HitOnTrack> fitWithoutEachHit(const Tracks::Row& track, std::span<const SensorHit> hits,
                                          const FitSettings& settings) {
  const double curvature = double{settings.gevPerCm} * track.qOverPt;
  std::vector<Passage> passages;
  for (const SensorHit& hit : hits) passages.push_back(passageAt(track, curvature, hit));

  constexpr std::size_t fewestHits = 4;
  std::vector<HitOnTrack> results;
  if (hits.size() < fewestHits) {
    for (const Passage& passage : passages) results.push_back({passage.direction, NAN, NAN, NAN, NAN});
    return results;
  }

  Matrix system(2 * hits.size() + parameters);
  addHitErrors(system, hits, passages);
  for (std::size_t kink = 1; kink + 1 < hits.size(); ++kink) {
    const double before = scatteringBetween(passages[kink - 1], passages[kink], track, settings);
    const double after = scatteringBetween(passages[kink], passages[kink + 1], track, settings);
    addKink(system, passages, kink, before + after);
  }
  addDerivatives(system, passages);

  const Matrix weights = system.inverse();
  for (std::size_t hit = 0; hit < hits.size(); ++hit) results.push_back(leaveOut(hit, weights, passages));
  return results;
}

}  // namespace pixreco::residuals
