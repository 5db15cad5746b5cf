// The third step of the simulation: a crossing leaves charge in pixels.
#pragma once

#include <vector>

#include "Tracker.h"

namespace pixreco::simulation {

/// Charge that has reached a pixel.
struct Deposit {
  std::uint16_t module, row, column;
  double charge;  ///< In electrons.
};

/// A module's silicon and its pixels.
class Sensor {
 public:
  Sensor(const ModuleGeometry& module, Geometry::Sensors kind)
      : module_(module), hasBigPixels_(kind == Geometry::Sensors::Phase1) {}

  double halfWidth() const { return 0.5 * module_.x.pitch * rowEdge(module_.x.pixels); }
  double halfLength() const { return 0.5 * module_.y.pitch * columnEdge(module_.y.pixels); }

  /// Appends the charge that drifts to each pixel, and returns all the charge that the particle set free.
  double ionise(const Crossing& crossing, Random& random, std::vector<Deposit>& deposits) const;

 private:
  // The lower edge of a pixel, in pitches from the sensor's edge. One past the last pixel gives the sensor's size.
  int rowEdge(int row) const { return hasBigPixels_ ? phase1::rowEdge(row) : row; }
  int columnEdge(int column) const { return hasBigPixels_ ? phase1::columnEdge(column) : column; }

  double drift(const ModuleGeometry::Axis& axis, double middle, double slope, double depth, Random& random) const;

  const ModuleGeometry& module_;
  bool hasBigPixels_;
};

/// Sums the deposits of one module pixel by pixel, and adds noise. The pixels over the threshold are appended to
/// `pixels`, by column and then by row. It leaves `deposits` empty.
void readOut(std::vector<Deposit>& deposits, double threshold, Random& random, std::vector<Deposit>& pixels);

}  // namespace pixreco::simulation
