// The fourth step of the simulation: the chips read out the pixels that have enough charge.
#pragma once

#include <vector>

#include <pixreco/framework/Module.h>

#include "ChargeMap.h"
#include "Random.h"

namespace pixreco::simulation {

/// A pixel that has been read out.
struct Signal {
  std::uint16_t module, row, column;
  float charge;  ///< In electrons.
};

/// As a member of a source, this gives it the parameters of the threshold, the noise and the dead chips.
class Readout {
 public:
  Readout(Module* owner, double usualThreshold);

  /// Adds noise to the charges of a module, and appends its signals in no particular order. It empties the map.
  void read(const Geometry& geometry, std::uint16_t module, ChargeMap& map, Random& random,
            std::vector<Signal>& signals) const;

  /// The share of all pixels that fire by themselves.
  double noiseOccupancy() const { return *noiseOccupancy_; }

 private:
  void addNoisyPixels(const ModuleGeometry& module, ChargeMap& map, Random& random) const;
  bool isInDeadChip(const Geometry& geometry, const Signal& signal) const;

  Parameter<double> threshold_, noise_, noiseOccupancy_, deadChips_;
};

}  // namespace pixreco::simulation
