// What one row of each table adds to Monitor's histograms. The host calls these in plain loops, and the GPU with a
// thread for each row, so both count the same.
#pragma once

#include <cstdint>

#include <pixreco/DataFormats/Clusters.h>
#include <pixreco/DataFormats/FedErrors.h>
#include <pixreco/framework/Histogram.h>

#include "DigiModules.h"
#include "NearestHit.h"

namespace pixreco::monitoring {

struct DigiFiller {
  PIXRECO_INLINE void operator()(View<const Digis> digis, std::uint32_t row) const {
    const std::uint32_t module = modules.of(digis, row);
    if (module != DigiModules::none) perModule.add(module);
  }

  DigiModules modules;
  Counters::Filler perModule;
};

/// The cluster's module must be in the geometry.
struct ClusterFiller {
  PIXRECO_INLINE void operator()(View<const Clusters> clusters, std::uint32_t row) const {
    if (modules[clusters.detectorIndex(row)].barrel != 0) {
      barrelCharge.fill(clusters.charge(row));
      barrelSize.fill(clusters.size(row));
    } else {
      diskCharge.fill(clusters.charge(row));
      diskSize.fill(clusters.size(row));
    }
  }

  const ModuleGeometry* modules;
  Histogram1D::Filler barrelCharge, barrelSize, diskCharge, diskSize;
};

struct HitFiller {
  PIXRECO_INLINE void operator()(View<const Hits> hits, std::uint32_t row) const {
    perModule.add(hits.detectorIndex(row));
    rz.fill(hits.zGlobal(row), hits.rGlobal(row));
    xy.fill(hits.xGlobal(row), hits.yGlobal(row));
  }

  Counters::Filler perModule;
  Histogram2D::Filler rz, xy;
};

struct ErrorFiller {
  PIXRECO_INLINE void operator()(View<const FedErrors> errors, std::uint32_t row) const {
    byFedAndType.fill(errors.fed(row), errors.type(row));
  }

  Histogram2D::Filler byFedAndType;
};

/// The hits must be in the order of their modules.
struct ResidualFiller {
  PIXRECO_INLINE void operator()(View<const Hits> hits, const SimHits::Row& crossing) const {
    constexpr double window = 0.03;  // cm
    const Residual residual = nearestHit(hits, crossing, window);
    if (!residual.found) return;
    x.fill(residual.x * micrometresPerCm);
    y.fill(residual.y * micrometresPerCm);
  }

  Histogram1D::Filler x, y;
};

}  // namespace pixreco::monitoring
