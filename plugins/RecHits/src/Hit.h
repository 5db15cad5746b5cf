// Finds a cluster's hit by the "generic" method of CMSSW. The track has crossed the cluster's inner pixels completely.
// The charges in the first and the last pixel say how far it reached into each of those:
//
//     | first |       |       |  last |
//          ===+=======+=======+======         the track, seen from above
//             low             high
//
// docs/algorithms.md has the equations. The code has no branches, so that the CPU's loop over clusters vectorises.
// That is why it uses select() and `&` in place of `?:` and `&&`.
#pragma once

#include <pixreco/DataFormats/Hits.h>
#include <pixreco/conditions/BeamSpot.h>
#include <pixreco/conditions/Geometry.h>

#include "Azimuth.h"

namespace pixreco::gpuPixelRecHits {

/// A cluster along one axis.
struct Span {
  int first;
  int last;
  float imbalance;
  int eighths;

  /// Whether a clustering could have made it, in a module with this many pixels along the axis.
  PIXRECO_INLINE bool isValid(int pixels) const {
    return (first <= last) & (last < pixels) & (__builtin_fabsf(imbalance) <= 1) & (eighths <= 8);
  }
};

/// Describes the pixels along one axis of a kind of sensor, and the resolutions that go with them, in cm.
template <Geometry::Sensors Kind, bool AlongRows>
struct Ruler;

template <bool AlongRows>
struct Ruler<Geometry::Sensors::Phase1, AlongRows> {
  /// Half of the length that the big pixels add to the module, in pitches.
  static constexpr float offset = AlongRows ? 1 : 8;
  static constexpr int sizeLimit = 1023;

  /// A pixel's lower edge, in pitches.
  PIXRECO_INLINE static int edge(int pixel) { return AlongRows ? phase1::rowEdge(pixel) : phase1::columnEdge(pixel); }
  /// 1 for a big pixel, and otherwise 0.
  PIXRECO_INLINE static int big(int pixel) { return AlongRows ? phase1::isBigRow(pixel) : phase1::isBigColumn(pixel); }
  PIXRECO_INLINE static float sigma(const ModuleGeometry::Axis& axis, bool /*barrel*/, int width, int bigEnds) {
    const float ofWideCluster = axis.sigma[0];
    const float ofOnePixel = axis.sigma[1];
    const float ofOneBigPixel = axis.sigma[2];
    return select(width > 1, ofWideCluster, select(bigEnds > 0, ofOneBigPixel, ofOnePixel));
  }
};

template <bool AlongRows>
struct Ruler<Geometry::Sensors::Uniform, AlongRows> {
  static constexpr float offset = 0;
  static constexpr int sizeLimit = 2047;

  PIXRECO_INLINE static int edge(int pixel) { return pixel; }
  PIXRECO_INLINE static int big(int /*pixel*/) { return 0; }

  /// Picks from the values for a width of 1, 2 and so on. The last value serves all wider clusters.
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

/// A hit along one axis of its module.
struct Measurement {
  float position;
  float variance;
  int size;  ///< It is in eighths of a pitch, and negative if the cluster touches the module's edge.
};

template <Geometry::Sensors Kind, bool AlongRows>
PIXRECO_INLINE Measurement measure(const ModuleGeometry& module, Span span) {
  using Along = Ruler<Kind, AlongRows>;
  const ModuleGeometry::Axis& axis = AlongRows ? module.x : module.y;
  const int pixels = static_cast<int>(axis.pixels);
  const int width = span.last - span.first + 1;
  const int low = Along::edge(span.first + 1);
  const int high = Along::edge(span.last);
  const int bigEnds = Along::big(span.first) + Along::big(span.last);
  const float centre = axis.shift + axis.pitch * (0.5F * static_cast<float>(low + high - pixels) - Along::offset);

  // The track's length within the two end pixels is on average half of each. For a cluster of two pixels, the angle of
  // a track from the origin predicts it better.
  const float averageLength = axis.pitch * 0.5F * static_cast<float>(2 + bigEnds);
  const float cotangent = (centre - axis.origin) * select(module.originZ != 0, -1 / module.originZ, 0.F);
  const float wholeLength = __builtin_fabsf(module.thickness * cotangent - axis.chargeWidth);
  const float predictedLength = wholeLength - axis.pitch * static_cast<float>(high - low);
  const bool usesPrediction = (width == 2) & (predictedLength >= 0) & (predictedLength <= axis.pitch);
  const float length = select(usesPrediction, predictedLength, averageLength);

  // A cluster on the module's edge may have lost pixels, so its position is less certain.
  constexpr float sigmaOnEdge = AlongRows ? 50e-4F : 85e-4F;
  const bool isOnEdge = (span.first == 0) | (span.last == pixels - 1);
  const float sigma = select(isOnEdge, sigmaOnEdge, Along::sigma(axis, module.barrel != 0, width, bigEnds));

  const int fullSize = 8 * (high - low + 2 + bigEnds) - span.eighths;
  const int size = select(fullSize < Along::sizeLimit, fullSize, Along::sizeLimit);
  return {.position = centre + 0.5F * span.imbalance * length,
          .variance = sigma * sigma,
          .size = select(isOnEdge, -size, size)};
}

struct Hit {
  /// Stores the columns that are floats. The CPU's vector code has a faster way to store the others.
  PIXRECO_INLINE void storeFloats(View<Hits> hits, std::size_t row) const {
    hits.xLocal(row) = alongRows.position;
    hits.yLocal(row) = alongColumns.position;
    hits.xerrLocal(row) = alongRows.variance;
    hits.yerrLocal(row) = alongColumns.variance;
    hits.xGlobal(row) = x;
    hits.yGlobal(row) = y;
    hits.zGlobal(row) = z;
    hits.rGlobal(row) = __builtin_sqrtf(x * x + y * y);
  }

  PIXRECO_INLINE void store(View<Hits> hits, std::size_t row, std::uint16_t module, std::uint32_t charge) const {
    storeFloats(hits, row);
    hits.detectorIndex(row) = module;
    hits.charge(row) = charge;
    hits.clusterSizeX(row) = alongRows.size;
    hits.clusterSizeY(row) = alongColumns.size;
    hits.iphi(row) = iphi;
  }

  Measurement alongRows;
  Measurement alongColumns;
  // The global position is measured from the beam spot.
  float x;
  float y;
  float z;
  int iphi;
};

PIXRECO_INLINE bool isValidCluster(Span rows, Span columns, const ModuleGeometry& module) {
  const bool hasValidRows = rows.isValid(static_cast<int>(module.x.pixels));
  const bool hasValidColumns = columns.isValid(static_cast<int>(module.y.pixels));
  return hasValidRows & hasValidColumns;
}

PIXRECO_INLINE Hit hitAt(Measurement alongRows, Measurement alongColumns, const ModuleGeometry& module,
                         const BeamSpot& beamSpot) {
  const float u = alongRows.position;
  const float v = alongColumns.position;
  const auto& rotation = module.rotation;
  const float x = rotation[0][0] * u + rotation[1][0] * v + module.position[0] - beamSpot.x;
  const float y = rotation[0][1] * u + rotation[1][1] * v + module.position[1] - beamSpot.y;
  const float z = rotation[0][2] * u + rotation[1][2] * v + module.position[2] - beamSpot.z;
  return {alongRows, alongColumns, x, y, z, azimuth(x, y)};
}

template <Geometry::Sensors Kind>
PIXRECO_INLINE Hit getHits(Span rows, Span columns, const ModuleGeometry& module, const BeamSpot& beamSpot) {
  return hitAt(measure<Kind, true>(module, rows), measure<Kind, false>(module, columns), module, beamSpot);
}

}  // namespace pixreco::gpuPixelRecHits
