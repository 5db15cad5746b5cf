#pragma once

#include "Tracker.h"

namespace pixreco::simulation {

struct Deposit {
  std::uint16_t module, row, column;
  double charge;  ///< in electrons
};

/// A module's silicon and its pixels.
class Sensor {
 public:
  Sensor(const ModuleGeometry& module, Geometry::Sensors kind)
      : module_(module), bigPixels_(kind == Geometry::Sensors::Phase1) {}

  double halfWidth() const { return 0.5 * module_.x.pitch * rowEdge(module_.x.pixels); }
  double halfLength() const { return 0.5 * module_.y.pitch * columnEdge(module_.y.pixels); }

  /// Adds the charge that drifts to each pixel, and returns all that the particle set free.
  double ionise(const Crossing& crossing, Random& random, std::vector<Deposit>& deposits) const;

 private:
  /// In pitches, for any pixel and for one past the last.
  int rowEdge(std::uint32_t row) const {
    return bigPixels_ ? phase1::rowEdge(static_cast<int>(row)) : static_cast<int>(row);
  }
  int columnEdge(std::uint32_t column) const {
    return bigPixels_ ? phase1::columnEdge(static_cast<int>(column)) : static_cast<int>(column);
  }

  const ModuleGeometry& module_;
  bool bigPixels_;
};

/// Sums a module's deposits pixel by pixel, adds noise, and keeps the pixels over the threshold, by column and row.
void readOut(std::vector<Deposit>& deposits, double threshold, Random& random, std::vector<Deposit>& pixels);

}  // namespace pixreco::simulation
