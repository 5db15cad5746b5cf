// A hit as the mean of its pixels' centres, weighted by their charges. Unlike the generic method of Hit.h, this assumes
// nothing about the track. Both back ends use this arithmetic, and docs/algorithms.md has the equations.
#pragma once

#include <pixreco/DataFormats/Clusters.h>
#include <pixreco/DataFormats/Digis.h>

#include "Hit.h"

namespace pixreco::gpuPixelRecHits {

/// Sums over a cluster's pixels. A pixel's place is twice its centre, in pitches, which is a whole number.
struct Moments {
  unsigned long long weight;
  unsigned long long x;
  unsigned long long y;
};

template <Geometry::Sensors Kind, bool AlongRows>
PIXRECO_INLINE int twiceTheCentre(int pixel) {
  using Along = Ruler<Kind, AlongRows>;
  return 2 * Along::edge(pixel) + 1 + Along::big(pixel);
}

/// Whether the table has this cluster, and the digi lies within it.
PIXRECO_INLINE bool liesInCluster(const Digis::Row& digi, View<const Clusters> clusters, std::size_t cluster) {
  if (cluster >= clusters.rows() || clusters.detectorIndex(cluster) != digi.moduleInd) return false;
  const bool isInRows = clusters.minRow(cluster) <= digi.xx && digi.xx <= clusters.maxRow(cluster);
  const bool isInColumns = clusters.minCol(cluster) <= digi.yy && digi.yy <= clusters.maxCol(cluster);
  return isInRows && isInColumns;
}

/// What one pixel adds to its cluster. In a cluster without any charge, all pixels weigh the same.
template <Geometry::Sensors Kind>
PIXRECO_INLINE Moments momentsOf(const Digis::Row& digi, std::uint32_t clusterCharge) {
  const unsigned long long weight = clusterCharge > 0 ? digi.adc : 1;
  return {weight, weight * twiceTheCentre<Kind, true>(digi.xx), weight * twiceTheCentre<Kind, false>(digi.yy)};
}

/// `centre` is in pitches from the module's edge.
template <Geometry::Sensors Kind, bool AlongRows>
PIXRECO_INLINE Measurement measureAt(double centre, const ModuleGeometry& module, Span span) {
  using Along = Ruler<Kind, AlongRows>;
  const ModuleGeometry::Axis& axis = AlongRows ? module.x : module.y;
  const double fromMiddle = centre - 0.5 * axis.pixels - Along::offset;

  // The variance is that of a position which is spread evenly over one pixel.
  const bool isOneBigPixel = span.first == span.last && Along::big(span.first) != 0;
  const float length = isOneBigPixel ? 2 * axis.pitch : axis.pitch;
  return {.position = static_cast<float>(axis.shift + axis.pitch * fromMiddle),
          .variance = length * length / 12,
          .size = measure<Kind, AlongRows>(module, span).size};
}

/// A cluster's centre of gravity, in pitches from the module's edge.
struct Centre {
  double x;
  double y;
};

PIXRECO_INLINE Centre centreOf(const Moments& sums) {
  const double twiceTheWeight = 2 * static_cast<double>(sums.weight);
  return {static_cast<double>(sums.x) / twiceTheWeight, static_cast<double>(sums.y) / twiceTheWeight};
}

template <Geometry::Sensors Kind>
PIXRECO_INLINE Hit hitAtCentre(const Centre& centre, Span rows, Span columns, const ModuleGeometry& module,
                               const BeamSpot& beamSpot) {
  return hitAt(measureAt<Kind, true>(centre.x, module, rows), measureAt<Kind, false>(centre.y, module, columns), module,
               beamSpot);
}

}  // namespace pixreco::gpuPixelRecHits
