// A hit is the mean of its pixels' centres, weighted by their charges. Unlike the generic method of Hit.h, this assumes
// nothing about the track. docs/algorithms.md has the equations.
#include "CentreOfGravity.h"

#include <stdexcept>

#include "Hit.h"

namespace pixreco::detail {
namespace {

using namespace gpuPixelRecHits;
using Sensors = Geometry::Sensors;

constexpr const char* foreignDigis = "the digis are not those of the clusters";

template <Sensors Kind, bool AlongRows>
int twiceTheCentre(int pixel) {
  using Along = Ruler<Kind, AlongRows>;
  return 2 * Along::edge(pixel) + 1 + Along::big(pixel);
}

/// `centre` is in pitches from the module's edge.
template <Sensors Kind, bool AlongRows>
Measurement measureAt(double centre, const ModuleGeometry& module, Span span) {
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

Hit hitAt(Measurement alongRows, Measurement alongColumns, const ModuleGeometry& module, const BeamSpot& beamSpot) {
  const auto global = [&](int axis) {
    return module.rotation[0][axis] * alongRows.position + module.rotation[1][axis] * alongColumns.position +
           module.position[axis];
  };
  const float x = global(0) - beamSpot.x;
  const float y = global(1) - beamSpot.y;
  const float z = global(2) - beamSpot.z;
  return {alongRows, alongColumns, x, y, z, azimuth(x, y)};
}

}  // namespace

void CentreOfGravity::Moments::add(std::int64_t pixelWeight, int placeX, int placeY) {
  weight += pixelWeight;
  x += pixelWeight * placeX;
  y += pixelWeight * placeY;
}

void CentreOfGravity::fillHits(const Geometry& geometry, const BeamSpot& beamSpot, View<const Clusters> clusters,
                               View<const Digis> digis, View<Hits> hits) {
  checkModules(clusters.detectorIndex(), geometry);
  firstOfModule_.resize(geometry.modules().size());
  for (std::uint32_t i = 0; i < clusters.rows(); ++i) {
    const std::uint16_t module = clusters.detectorIndex(i);
    if (i == 0 || clusters.detectorIndex(i - 1) != module) firstOfModule_[module] = i;
  }

  if (geometry.sensors() == Sensors::Phase1) {
    sumPixels<Sensors::Phase1>(clusters, digis);
    placeHits<Sensors::Phase1>(geometry, beamSpot, clusters, hits);
  } else {
    sumPixels<Sensors::Uniform>(clusters, digis);
    placeHits<Sensors::Uniform>(geometry, beamSpot, clusters, hits);
  }
}

template <Sensors Kind>
void CentreOfGravity::sumPixels(View<const Clusters> clusters, View<const Digis> digis) {
  moments_.assign(clusters.rows(), {});
  for (std::uint32_t i = 0; i < digis.rows(); ++i) {
    if (digis.clus(i) < 0) continue;
    const std::uint16_t module = digis.moduleInd(i);
    if (module >= firstOfModule_.size()) throw std::invalid_argument(foreignDigis);
    const std::size_t cluster = std::size_t{firstOfModule_[module]} + digis.clus(i);
    if (cluster >= clusters.rows() || clusters.detectorIndex(cluster) != module)
      throw std::invalid_argument(foreignDigis);

    const int row = digis.xx(i);
    const int column = digis.yy(i);
    const bool isInRows = clusters.minRow(cluster) <= row && row <= clusters.maxRow(cluster);
    const bool isInColumns = clusters.minCol(cluster) <= column && column <= clusters.maxCol(cluster);
    if (!isInRows || !isInColumns) throw std::invalid_argument(foreignDigis);

    // In a cluster without any charge, all pixels weigh the same.
    const int weight = clusters.charge(cluster) > 0 ? digis.adc(i) : 1;
    moments_[cluster].add(weight, twiceTheCentre<Kind, true>(row), twiceTheCentre<Kind, false>(column));
  }
}

template <Sensors Kind>
void CentreOfGravity::placeHits(const Geometry& geometry, const BeamSpot& beamSpot, View<const Clusters> clusters,
                                View<Hits> hits) const {
  for (std::uint32_t i = 0; i < clusters.rows(); ++i) {
    const Clusters::Row cluster = clusters[i];
    const ModuleGeometry& module = geometry.modules()[cluster.detectorIndex];
    const Span rows{cluster.minRow, cluster.maxRow, cluster.imbalanceX, cluster.eighthsX};
    const Span columns{cluster.minCol, cluster.maxCol, cluster.imbalanceY, cluster.eighthsY};
    if (!isValidCluster(rows, columns, module)) throw std::invalid_argument(malformedCluster);
    const Moments& sums = moments_[i];
    if (sums.weight == 0) throw std::invalid_argument(foreignDigis);

    const double twiceTheWeight = 2 * static_cast<double>(sums.weight);
    const Measurement alongRows = measureAt<Kind, true>(static_cast<double>(sums.x) / twiceTheWeight, module, rows);
    const Measurement alongColumns =
        measureAt<Kind, false>(static_cast<double>(sums.y) / twiceTheWeight, module, columns);
    const Hit hit = hitAt(alongRows, alongColumns, module, beamSpot);
    hit.storeFloats(hits, i);
    hits.detectorIndex(i) = cluster.detectorIndex;
    hits.clusterSizeX(i) = alongRows.size;
    hits.clusterSizeY(i) = alongColumns.size;
    hits.iphi(i) = hit.iphi;
    hits.charge(i) = cluster.charge;
  }
}

}  // namespace pixreco::detail
