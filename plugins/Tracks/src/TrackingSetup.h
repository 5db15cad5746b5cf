// The options of a TrackFinder, checked against a geometry and put in the form that the loops read.
#pragma once

#include <pixreco/DataFormats/algorithm/Temporary.h>
#include <pixreco/Tracks/TrackOptions.h>
#include <pixreco/conditions/Geometry.h>
#include <pixreco/conditions/MagneticField.h>

#include "fit/BrokenLine.h"

namespace pixreco::detail::tracking {

/// A cut that does not apply to the pair has a value that lets everything through.
struct PairCuts {
  std::uint32_t outerLayer;
  bool start;
  bool hasRareCuts;  ///< It cuts on the slope or on the outer hit's place, which the busiest pairs do not.
  std::int32_t window;
  float maxDr;
  Interval innerZ, innerR, outerZ, outerR, deltaZ;
  float maxSizeDifference;
  float minSize;
  float maxSizeResidual;
};

struct LayerCuts {
  std::uint32_t firstPair, endPair;  ///< These pairs have it as their inner layer.
  std::uint32_t firstRarePair;       ///< Those with rare cuts come last.
  float maxKink;
  float maxDca;
};

struct ModuleRole {
  std::uint16_t layer;
  bool ignoresSize;  ///< The sizes of its clusters are not to be trusted.
};

/// What the doublets of all pairs must satisfy.
struct CommonDoubletCuts {
  float maxZ0;
  float minDiameterSquared;  ///< Of the circle of a particle with the lowest momentum.
  float sizePerSlope;
};

struct QualityCuts {
  float chi2Scale;
  std::array<float, 4> chi2Polynomial;
  float chi2MaxPt;
  float maxZip;
  float maxTip, minPt;
  float tripletMaxTip, tripletMinPt;
};

/// Everything that the loops need, with pointers into host or into device memory. They capture it by value.
struct Cuts {
  const PairCuts* pairs;
  const LayerCuts* layers;
  const ModuleRole* roles;
  const ModuleGeometry* modules;
  const std::uint32_t* firstModuleOfLayer;
  std::uint32_t layerCount;
  std::uint32_t moduleCount;

  CommonDoubletCuts doublets;
  float kinkMinPt;
  float maxCurvature;
  float fishboneCos2;
  std::uint32_t minHits;
  std::uint32_t maxHits;  ///< Of the longest tuple that the pairs allow.
  FitSettings fit;
  QualityCuts quality;
  RowLimit doubletLimit, connectionLimit, tupleLimit;
};

class TrackingSetup {
 public:
  /// Throws InvalidTrackOption.
  TrackingSetup(const TrackOptions& options, const Geometry& geometry, const MagneticField& field);

  Cuts in(Memory memory) const;

 private:
  Geometry geometry_;
  Mirrored<PairCuts> pairs_;
  Mirrored<LayerCuts> layers_;
  Mirrored<ModuleRole> roles_;
  Cuts cuts_;  // Its pointers are null.
};

}  // namespace pixreco::detail::tracking
