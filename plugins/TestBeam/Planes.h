// What the page knows of each plane: where it is, and what the job has counted in it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include <pixreco/conditions/BeamSpot.h>
#include <pixreco/conditions/Geometry.h>

#include "CountMap.h"
#include "Spectrum.h"

namespace pixreco::testBeam {

/// Of a geometry with more modules than this, the page has only the first.
constexpr std::uint32_t mostPlanes = 32;

/// The stretch of global x or y that a plane covers, in cm, cut into cells for the correlations.
struct Span {
  static constexpr std::uint32_t cells = 256;

  std::uint32_t cellOf(float position) const {
    const float cell = (position - low) / length * cells;
    return static_cast<std::uint32_t>(std::min<float>(std::max(0.F, cell), cells - 1));
  }

  float low, length;
};

struct Plane {
  ModuleGeometry module;
  std::uint64_t detId;
  Span x, y;
};

Plane planeOf(const ModuleGeometry& module, std::uint64_t detId, const BeamSpot& origin);

struct PlaneSums {
  void operator+=(const PlaneSums& other);
  void serialize(Archive& archive) { archive(pixels, size, charge, correlationX, correlationY); }

  CountMap pixels;  ///< by column and row, masked ones included
  Spectrum size, charge;
  /// Pairs of a hit in the reference plane and one in this plane, by their cells. The reference plane has none.
  CountMap correlationX, correlationY;
};

struct TelescopeSums {
  /// Makes room for the counts, unless that has been done.
  void prepare(const std::vector<Plane>& layout, std::uint32_t referencePlane);

  void operator+=(const TelescopeSums& other);
  void serialize(Archive& archive) { archive(events, crowdedEvents, planes); }

  std::uint64_t events = 0;
  std::uint64_t crowdedEvents = 0;  ///< These have too many pairs of hits for the correlations.
  std::vector<PlaneSums> planes;
};

}  // namespace pixreco::testBeam
