// A cluster's hit, by the "generic" method of CMSSW: the charges in the cluster's first and last pixels say how far
// the track reached into each. It is free of branches, so that a loop over one module's clusters vectorises.
#pragma once

#include <pixreco/DataFormats/Hits.h>
#include <pixreco/conditions/BeamSpot.h>
#include <pixreco/conditions/Geometry.h>

#include "Azimuth.h"

namespace pixreco::gpuPixelRecHits {

/// A cluster along one axis.
struct Span {
  int first, last;
  float imbalance;
  int eighths;
};

/// The pixels along one axis, and the resolutions that go with them.
template <Geometry::Sensors Kind, bool AlongRows>
struct Ruler;

template <bool AlongRows>
struct Ruler<Geometry::Sensors::Phase1, AlongRows> {
  static constexpr float offset = AlongRows ? 1 : 8;  // half of what the big pixels add
  static constexpr int sizeLimit = 1023;

  PIXRECO_INLINE static int edge(int pixel) { return AlongRows ? phase1::rowEdge(pixel) : phase1::columnEdge(pixel); }
  PIXRECO_INLINE static int big(int pixel) { return AlongRows ? phase1::isBigRow(pixel) : phase1::isBigColumn(pixel); }
  PIXRECO_INLINE static float sigma(const ModuleGeometry::Axis& axis, bool /*barrel*/, int width, int bigEnds) {
    return select(width > 1, axis.sigma[0], select(bigEnds > 0, axis.sigma[2], axis.sigma[1]));
  }
};

template <bool AlongRows>
struct Ruler<Geometry::Sensors::Uniform, AlongRows> {
  static constexpr float offset = 0;
  static constexpr int sizeLimit = 2047;

  PIXRECO_INLINE static int edge(int pixel) { return pixel; }
  PIXRECO_INLINE static int big(int /*pixel*/) { return 0; }

  /// The entry for a width of 1, 2, ...; the last serves all wider clusters.
  template <class... Rest>
  PIXRECO_INLINE static float byWidth(int width, float first, Rest... rest) {
    if constexpr (sizeof...(Rest) == 0) {
      return first;
    } else {
      return select(width == 1, first, byWidth(width - 1, rest...));
    }
  }
  PIXRECO_INLINE static float sigma(const ModuleGeometry::Axis& /*axis*/, bool barrel, int width, int /*bigEnds*/) {
    const float inBarrel =
        AlongRows ? byWidth(width, 11.5e-4F, 12e-4F, 8.8e-4F, 3.5e-4F)
                  : byWidth(width, 37.5e-4F, 23e-4F, 25e-4F, 25e-4F, 23e-4F, 23e-4F, 21e-4F, 21e-4F, 24e-4F, 12.5e-4F);
    const float inDisk = AlongRows ? byWidth(width, 20e-4F, 20e-4F, 6e-4F) : byWidth(width, 21e-4F, 18e-4F);
    return select(barrel, inBarrel, inDisk);
  }
};

struct Measurement {
  float position, variance;
  int size;
};

template <Geometry::Sensors Kind, bool AlongRows>
PIXRECO_INLINE Measurement measure(const ModuleGeometry& module, Span span) {
  using Along = Ruler<Kind, AlongRows>;
  const ModuleGeometry::Axis& axis = AlongRows ? module.x : module.y;
  const int pixels = static_cast<int>(axis.pixels), width = span.last - span.first + 1;
  const int low = Along::edge(span.first + 1), high = Along::edge(span.last);
  const int big = Along::big(span.first) + Along::big(span.last);
  const float centre = axis.shift + axis.pitch * (0.5F * static_cast<float>(low + high - pixels) - Along::offset);

  // The track's length in the two end pixels: on average half of each, or for two pixels what its angle predicts.
  const float predicted = __builtin_fabsf(module.thickness * ((centre - axis.origin) *
                                                              select(module.originZ != 0, -1 / module.originZ, 0.F)) -
                                          axis.chargeWidth) -
                          axis.pitch * static_cast<float>(high - low);
  const float average = axis.pitch * 0.5F * static_cast<float>(2 + big);
  const float length = select((width == 2) & (predicted >= 0) & (predicted <= axis.pitch), predicted, average);

  const bool onEdge = (span.first == 0) | (span.last == pixels - 1);
  const float sigma = select(onEdge, AlongRows ? 50e-4F : 85e-4F, Along::sigma(axis, module.barrel != 0, width, big));
  const int fullSize = 8 * (high - low + 2 + big) - span.eighths;
  const int size = select(fullSize < Along::sizeLimit, fullSize, Along::sizeLimit);
  return {centre + 0.5F * span.imbalance * length, sigma * sigma, select(onEdge, -size, size)};
}

struct Hit {
  PIXRECO_INLINE void storeLengths(View<Hits> hits, std::size_t row) const {
    hits.xLocal(row) = u.position;
    hits.yLocal(row) = v.position;
    hits.xerrLocal(row) = u.variance;
    hits.yerrLocal(row) = v.variance;
    hits.xGlobal(row) = x;
    hits.yGlobal(row) = y;
    hits.zGlobal(row) = z;
    hits.rGlobal(row) = __builtin_sqrtf(x * x + y * y);
  }

  Measurement u, v;  ///< along the rows and along the columns
  float x, y, z;
  int iphi;
};

template <Geometry::Sensors Kind>
PIXRECO_INLINE Hit getHits(Span rows, Span columns, const ModuleGeometry& module, const BeamSpot& beamSpot) {
  const Measurement u = measure<Kind, true>(module, rows), v = measure<Kind, false>(module, columns);
  const auto& r = module.rotation;
  const float x = r[0][0] * u.position + r[1][0] * v.position + module.position[0] - beamSpot.x;
  const float y = r[0][1] * u.position + r[1][1] * v.position + module.position[1] - beamSpot.y;
  const float z = r[0][2] * u.position + r[1][2] * v.position + module.position[2] - beamSpot.z;
  return {u, v, x, y, z, azimuth(x, y)};
}

}  // namespace pixreco::gpuPixelRecHits
