// The luminous region, from sums over collisions. The sums are exact, so their order does not matter.
#pragma once

#include <cstdint>
#include <optional>

#include <pixreco/framework/ExactSum.h>

namespace pixreco::beam {

struct Measured {
  double value, error;
};

/// For a weighted fit of a straight line to a coordinate u against z. Each is the sum of the weight times its name.
struct LineSums {
  ExactSum one, z, zz, u, uz, uu;

  void add(double zValue, double uValue, double variance);
  void operator+=(const LineSums& other);
};

/// For the centre and the length of the region. Each collision counts by its tracks, since collisions that are close
/// together make one vertex, and that happens most in the middle.
struct LengthSums {
  ExactSum z, zz;
  ExactSum windowCentre;  ///< The z of the old beam spot, around which collisions are taken.
  ExactSum tracksSquared;

  void add(double zValue, double oldZ, double tracks);
  void operator+=(const LengthSums& other);
};

/// Positions are in the detector's frame.
struct BeamSums {
  std::uint64_t events = 0;
  std::uint64_t vertices = 0;
  std::uint64_t tracks = 0;
  LineSums x, y;
  LengthSums length;

  void operator+=(const BeamSums& other);
};

/// Lengths are in cm. x and y are those of the beam at z.
struct LuminousRegion {
  Measured x, y, z;
  Measured dxdz, dydz;
  Measured sigmaZ;
};

/// The collisions were taken within `halfWindow` of the old beam spot in z. This gives nothing if their z have no
/// spread, or no peak in that window.
std::optional<LuminousRegion> fitLuminousRegion(const BeamSums& sums, double halfWindow);

}  // namespace pixreco::beam
