#include "BeamFit.h"

#include <algorithm>
#include <cmath>

namespace pixreco::beam {

void LineSums::add(double zValue, double uValue, double variance) {
  const double weight = 1 / variance;
  one += weight;
  z += weight * zValue;
  zz += weight * zValue * zValue;
  u += weight * uValue;
  uz += weight * uValue * zValue;
  uu += weight * uValue * uValue;
}

void LineSums::operator+=(const LineSums& other) {
  one += other.one;
  z += other.z;
  zz += other.zz;
  u += other.u;
  uz += other.uz;
  uu += other.uu;
}

void LengthSums::add(double zValue, double oldZ, double tracks) {
  z += tracks * zValue;
  zz += tracks * zValue * zValue;
  windowCentre += tracks * oldZ;
  tracksSquared += tracks * tracks;
}

void LengthSums::operator+=(const LengthSums& other) {
  z += other.z;
  zz += other.zz;
  windowCentre += other.windowCentre;
  tracksSquared += other.tracksSquared;
}

void BeamSums::operator+=(const BeamSums& other) {
  events += other.events;
  vertices += other.vertices;
  tracks += other.tracks;
  x += other.x;
  y += other.y;
  length += other.length;
}

namespace {

struct Line {
  Measured position;  ///< at the z that was asked for
  Measured slope;
};

/// If the points scatter more than their errors say, the line's errors grow with the scatter.
Line fitLine(const LineSums& sums, std::uint64_t points, double atZ) {
  const double weight = sums.one.value();
  const double meanZ = sums.z.value() / weight;
  const double meanU = sums.u.value() / weight;
  const double spreadZZ = sums.zz.value() - weight * meanZ * meanZ;
  const double spreadUZ = sums.uz.value() - weight * meanU * meanZ;
  const double spreadUU = sums.uu.value() - weight * meanU * meanU;

  const double slope = spreadUZ / spreadZZ;
  const double chi2 = spreadUU - slope * spreadUZ;
  const double scale = std::max(1., chi2 / static_cast<double>(points - 2));
  const double lever = atZ - meanZ;
  return {.position = {meanU + slope * lever, std::sqrt(scale * (1 / weight + lever * lever / spreadZZ))},
          .slope = {slope, std::sqrt(scale / spreadZZ)}};
}

/// The means of z to z^4 for the density exp(a z + b z^2) between -1 and 1. With b < 0 that is part of a Gaussian.
struct Moments {
  double z = 0, zz = 0, zzz = 0, zzzz = 0;

  Moments(double a, double b) {
    constexpr int steps = 4000;
    const double peak = b < 0 ? std::clamp(-a / (2 * b), -1., 1.) : 0;
    const double highest = a * peak + b * peak * peak;  // Taking it off keeps exp() from overflowing.
    double total = 0;
    for (int step = 0; step < steps; ++step) {
      const double place = -1 + 2 * (step + 0.5) / steps;
      const double density = std::exp(a * place + b * place * place - highest);
      total += density;
      z += density * place;
      zz += density * place * place;
      zzz += density * place * place * place;
      zzzz += density * place * place * place * place;
    }
    z /= total;
    zz /= total;
    zzz /= total;
    zzzz /= total;
  }
};

struct Gaussian {
  Measured centre, sigma;
};

/// The most likely Gaussian for `entries` values between -1 and 1, outside which none were taken. It is the one whose
/// part in that window has the same mean and mean square as the values, and Newton's method finds it.
std::optional<Gaussian> fitWithinWindow(double mean, double meanSquare, double entries) {
  constexpr double narrowest = 1e-3;  // A narrower peak would fall between the steps of Moments.
  const double variance = meanSquare - mean * mean;
  if (variance < narrowest * narrowest) return std::nullopt;

  constexpr int rounds = 20;
  double a = mean / variance;
  double b = -0.5 / variance;
  double aa = 0;  // These three are the covariance of a and b for one entry.
  double ab = 0;
  double bb = 0;
  for (int round = 0; round < rounds; ++round) {
    const Moments expected(a, b);
    const double spread11 = expected.zz - expected.z * expected.z;
    const double spread12 = expected.zzz - expected.z * expected.zz;
    const double spread22 = expected.zzzz - expected.zz * expected.zz;
    const double determinant = spread11 * spread22 - spread12 * spread12;
    aa = spread22 / determinant;
    ab = -spread12 / determinant;
    bb = spread11 / determinant;
    a += aa * (mean - expected.z) + ab * (meanSquare - expected.zz);
    b += ab * (mean - expected.z) + bb * (meanSquare - expected.zz);
  }

  const double centre = -a / (2 * b);
  const double sigma = std::sqrt(-0.5 / b);
  const bool peaksInWindow = b < 0 && std::abs(centre) < 1;
  if (!peaksInWindow) return std::nullopt;
  const double centreError = sigma * sigma * std::sqrt((aa + 4 * centre * ab + 4 * centre * centre * bb) / entries);
  const double sigmaError = sigma * sigma * sigma * std::sqrt(bb / entries);
  return Gaussian{{centre, centreError}, {sigma, sigmaError}};
}

/// The centre and the length of the region, in cm.
std::optional<Gaussian> fitLength(const LengthSums& sums, double tracks, double halfWindow) {
  const double windowCentre = sums.windowCentre.value() / tracks;
  const double meanZ = sums.z.value() / tracks;
  const double variance = sums.zz.value() / tracks - meanZ * meanZ;
  // Collisions of unequal weights tell as much as this many of equal weights.
  const double entries = tracks * tracks / sums.tracksSquared.value();

  const double mean = (meanZ - windowCentre) / halfWindow;
  const auto fit = fitWithinWindow(mean, variance / (halfWindow * halfWindow) + mean * mean, entries);
  if (!fit) return std::nullopt;
  return Gaussian{.centre = {windowCentre + halfWindow * fit->centre.value, halfWindow * fit->centre.error},
                  .sigma = {halfWindow * fit->sigma.value, halfWindow * fit->sigma.error}};
}

}  // namespace

std::optional<LuminousRegion> fitLuminousRegion(const BeamSums& sums, double halfWindow) {
  const std::optional<Gaussian> length = fitLength(sums.length, static_cast<double>(sums.tracks), halfWindow);
  if (!length) return std::nullopt;
  const Line x = fitLine(sums.x, sums.vertices, length->centre.value);
  const Line y = fitLine(sums.y, sums.vertices, length->centre.value);
  return LuminousRegion{
      .x = x.position, .y = y.position, .z = length->centre, .dxdz = x.slope, .dydz = y.slope, .sigmaZ = length->sigma};
}

}  // namespace pixreco::beam
