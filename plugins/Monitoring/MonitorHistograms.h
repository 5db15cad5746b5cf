#pragma once

#include <cstdint>
#include <optional>

#include <pixreco/conditions/Phase1.h>
#include <pixreco/framework/Histogram.h>

#include "Layout.h"
#include "RowFillers.h"
#include "Sums.h"

namespace pixreco::monitoring {

/// The half of Monitor that declares the histograms and their bins.
class MonitorHistograms : public Analyzer {
 protected:
  virtual bool hasTruth() const = 0;

  // What fills them, for an Event or for a Batch.

  template <class Events>
  DigiFiller digiFiller(const Events& events, Memory memory) const {
    return {DigiModules(layout->geometry, memory), events[digiCounts]};
  }

  template <class Events>
  ClusterFiller clusterFiller(const Events& events, Memory memory) const {
    return {events[geometry].modules().in(memory), events[barrelCharge], events[barrelSize], events[diskCharge],
            events[diskSize]};
  }

  template <class Events>
  HitFiller hitFiller(const Events& events) const {
    return {events[hitCounts], events[rz], events[xy]};
  }

  Sums mergedSums() const {
    return {.events = eventCount.merged().entries(),
            .digis = digiCounts.merged(),
            .hits = hitCounts.merged(),
            .barrelCharge = barrelCharge.merged(),
            .diskCharge = diskCharge.merged(),
            .barrelSize = barrelSize.merged(),
            .diskSize = diskSize.merged(),
            .rz = rz.merged(),
            .xy = xy.merged(),
            .residualX = residualX.merged(),
            .residualY = residualY.merged(),
            .errors = errorCounts.merged(),
            .display = display.merged()};
  }

  Condition<Geometry> geometry{this};
  /// Axes cannot change during a job, so the geometry of the first range of runs sets them for all.
  std::optional<Layout> layout;
  /// Nothing reads this value. It is a condition so that its function runs before the histograms below get their bins.
  Condition<bool> layoutIsSet{this, [this](const Conditions& known) {
                                if (!layout) layout.emplace(known[geometry]);
                                return true;
                              }};

  Counters eventCount{this, "events", "Events", 1};
  Counters digiCounts{this, "digis", "Digis in each module", [this](const Conditions&) { return moduleCount(); }};
  Counters hitCounts{this, "hits", "Hits in each module", [this](const Conditions&) { return moduleCount(); }};
  Histogram1D barrelCharge{this, "barrelCharge", "Cluster charge in the barrel", chargeAxis()};
  Histogram1D diskCharge{this, "diskCharge", "Cluster charge in the disks", chargeAxis()};
  Histogram1D barrelSize{this, "barrelSize", "Cluster size in the barrel", sizeAxis()};
  Histogram1D diskSize{this, "diskSize", "Cluster size in the disks", sizeAxis()};
  Histogram2D rz{this, "rz", "Hits in r and z", [this](const Conditions&) { return layout->z; },
                 [this](const Conditions&) { return layout->r; }};
  Histogram2D xy{this, "xy", "Hits in x and y", [this](const Conditions&) { return layout->x; },
                 [this](const Conditions&) { return layout->y; }};
  Histogram1D residualX{this, "residualX", "Residuals in local x",
                        [this](const Conditions&) { return residualAxis(); }};
  Histogram1D residualY{this, "residualY", "Residuals in local y",
                        [this](const Conditions&) { return residualAxis(); }};
  Histogram2D errorCounts{this, "errors", "FED errors", fedAxis(), errorTypeAxis()};
  State<Display> display{this};

 private:
  static Axis chargeAxis() { return {100, 0, 200'000, "charge (electrons)"}; }
  static Axis sizeAxis() { return {30, 0.5, 30.5, "size (pixels)"}; }
  static Axis fedAxis() { return {phase1::feds, phase1::firstFed, phase1::firstFed + phase1::feds, "FED id"}; }

  static Axis errorTypeAxis() {
    constexpr auto first = static_cast<std::uint32_t>(FedErrorType::MaskedChannel);
    constexpr auto end = static_cast<std::uint32_t>(FedErrorType::Overflow) + 1;
    return {end - first, first, end, "error type"};
  }

  Axis residualAxis() const { return hasTruth() ? Axis(120, -150, 150, "nearest hit - true crossing (um)") : Axis(); }
  std::uint32_t moduleCount() const { return layout->geometry.modules().size(); }
};

}  // namespace pixreco::monitoring
