#pragma once

#include <cstdint>
#include <vector>

#include <pixreco/conditions/Geometry.h>

namespace pixreco::simulation {

/// Collects the charge that reaches the pixels of one module. It serves one module after another.
class ChargeMap {
 public:
  /// The charge is in electrons.
  void add(std::uint16_t row, std::uint16_t column, float charge) {
    // Charges that come one after another mostly reach the same pixel, and adding them up here saves time later.
    if (!deposits_.empty() && deposits_.back().row == row && deposits_.back().column == column) {
      deposits_.back().charge += charge;
    } else {
      deposits_.push_back({row, column, charge});
    }
  }

  /// Calls use(row, column, charge) for each pixel with charge, and leaves the map empty.
  template <class Use>
  void drain(const ModuleGeometry& module, Use use) {
    const std::size_t rows = module.x.pixels;
    if (sums_.size() < rows * module.y.pixels) sums_.resize(rows * module.y.pixels);

    for (const auto [row, column, charge] : deposits_) sums_[column * rows + row] += charge;
    for (const auto [row, column, charge] : deposits_) {
      float& sum = sums_[column * rows + row];
      if (sum == 0) continue;  // An earlier deposit has led to this pixel.
      use(row, column, sum);
      sum = 0;
    }
    deposits_.clear();
  }

 private:
  struct Deposit {
    std::uint16_t row, column;
    float charge;
  };

  std::vector<Deposit> deposits_;
  std::vector<float> sums_;  // For each pixel. Outside drain(), all are 0.
};

}  // namespace pixreco::simulation
