#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace pixreco::simulation {

/// A point or a direction in the detector's frame: x, y and z.
using Vector = std::array<double, 3>;

/// The length of the path to a place that is never reached.
constexpr double never = std::numeric_limits<double>::infinity();

/// A point of a charged particle's path in a field along z, and how the path goes on from there. Lengths of path are
/// in cm, and are projected on the transverse plane.
struct Helix {
  Vector position;
  double cosPhi, sinPhi;  ///< The direction in the transverse plane.
  double cotTheta;        ///< This is pz / pt.
  double curvature;       ///< In 1/cm. It is positive if phi grows along the path, and 0 without a field.

  /// The derivative of the position by the length of path.
  Vector direction() const { return {cosPhi, sinPhi, cotTheta}; }
  /// The length of path in space for each cm in the transverse plane. It is also p / pt.
  double secant() const { return std::sqrt(1 + cotTheta * cotTheta); }

  /// The parts of the position that lie along the direction and to the left of it, in the transverse plane.
  double ahead() const { return position[0] * cosPhi + position[1] * sinPhi; }
  double toTheLeft() const { return position[1] * cosPhi - position[0] * sinPhi; }

  Helix advanced(double path) const {
    // The particle moves along a chord, which is turned half as far as its direction.
    const double halfTurn = 0.5 * curvature * path;
    const auto [cosine, sineOverAngle] = cosAndSinc(halfTurn);
    const double sine = sineOverAngle * halfTurn;
    const double chord = path * sineOverAngle;
    const double chordX = cosPhi * cosine - sinPhi * sine;
    const double chordY = sinPhi * cosine + cosPhi * sine;
    return {.position = {position[0] + chord * chordX, position[1] + chord * chordY, position[2] + path * cotTheta},
            .cosPhi = chordX * cosine - chordY * sine,
            .sinPhi = chordY * cosine + chordX * sine,
            .cotTheta = cotTheta,
            .curvature = curvature};
  }

  /// The path until the particle leaves a cylinder around the z axis. It is 0 if the particle is outside already.
  double pathToCylinder(double radius) const {
    // With t = (2 / curvature) tan(halfTurn), it is on the cylinder where a t^2 + 2 b t + c = 0.
    const double c = position[0] * position[0] + position[1] * position[1] - radius * radius;
    if (c >= 0) return 0;
    const double a = 1 + curvature * toTheLeft() + 0.25 * curvature * curvature * c;
    const double b = ahead();
    const double discriminant = b * b - a * c;
    if (discriminant < 0) return never;
    const double denominator = b + std::sqrt(discriminant);
    if (denominator <= 0) return never;  // It would take more than half a turn.
    const double t = -c / denominator;
    return t * atanOverArgument(0.5 * curvature * t);
  }

  /// Turns the direction by two small angles, to the left and towards +z. The momentum stays the same.
  Helix deflected(double leftwards, double upwards) const {
    const double forward = 1 - cotTheta * upwards;
    const double left = secant() * leftwards;
    const double perLength = 1 / std::sqrt(forward * forward + left * left);
    Helix turned = *this;
    turned.cosPhi = (forward * cosPhi - left * sinPhi) * perLength;
    turned.sinPhi = (forward * sinPhi + left * cosPhi) * perLength;
    turned.cotTheta = (cotTheta + upwards) * perLength;
    turned.curvature = curvature * turned.secant() / secant();
    return turned;
  }

 private:
  // Most steps turn a particle only a little. For those, the two functions below use their series, which are faster
  // than the library, hold without a field too, and are right to 1e-8.
  static constexpr double smallAngle = 0.15;

  /// cos(x) and sin(x) / x.
  static std::array<double, 2> cosAndSinc(double x) {
    if (std::abs(x) > smallAngle) return {std::cos(x), std::sin(x) / x};
    const double x2 = x * x;
    return {1 - x2 * (1. / 2 - x2 * (1. / 24 - x2 * (1. / 720))), 1 - x2 * (1. / 6 - x2 * (1. / 120))};
  }

  static double atanOverArgument(double x) {
    if (std::abs(x) > smallAngle) return std::atan(x) / x;
    const double x2 = x * x;
    return 1 - x2 * (1. / 3 - x2 * (1. / 5 - x2 * (1. / 7 - x2 * (1. / 9))));
  }
};

}  // namespace pixreco::simulation
