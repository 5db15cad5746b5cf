// Histograms, profiles and counters, which an Analyzer declares as members. docs/monitoring.md is the guide.
//
//     Histogram1D charge{this, "charge", "Cluster charge", Axis(100, 0, 1e5, "charge [e]")};
//
// `event[charge]` gives a Filler for the host, and `batch[charge]` one to pass to a kernel by value. In place of an
// Axis, or of a number of counters, there may stand a function of `const Conditions&`. It may use the module's
// parameters and the conditions declared before it, and is called once, for the first range of runs.
#pragma once

#include <cstdint>
#include <string>
#include <utility>

#include <pixreco/framework/detail/HistogramBase.h>

namespace pixreco {

/// Counts entries in the bins of one axis.
class Histogram1D : public detail::HistogramBase {
 public:
  struct Filler {
    PIXRECO_INLINE void fill(double x) const { detail::addOne(&cells_.counts[cells_.x.cellOf(x)]); }

    detail::HistogramCells cells_;
  };

  Histogram1D(auto* owner, std::string name, std::string title, detail::GivenOrDerived<Axis> x)
      : HistogramBase(owner, {std::move(name), std::move(title), {std::move(x)}}) {}

  Filler on(const auto& events) const { return Filler{cellsFor(events)}; }
};

/// Counts entries in the bins of two axes.
class Histogram2D : public detail::HistogramBase {
 public:
  struct Filler {
    PIXRECO_INLINE void fill(double x, double y) const {
      const std::uint32_t cell = cells_.x.cellOf(x) * cells_.y.cells() + cells_.y.cellOf(y);
      detail::addOne(&cells_.counts[cell]);
    }

    detail::HistogramCells cells_;
  };

  Histogram2D(auto* owner, std::string name, std::string title, detail::GivenOrDerived<Axis> x,
              detail::GivenOrDerived<Axis> y)
      : HistogramBase(owner, {std::move(name), std::move(title), {std::move(x), std::move(y)}}) {}

  Filler on(const auto& events) const { return Filler{cellsFor(events)}; }
};

/// Keeps the mean and the spread of a value in the bins of one axis. Values are rounded to multiples of 2^-32. One
/// that is NaN or beyond ±2^31 is left out, and counted in HistogramData::refused.
class Profile : public detail::HistogramBase {
 public:
  struct Filler {
    PIXRECO_INLINE void fill(double x, double value) const {
      if (!detail::Moments::fits(value)) {
        detail::addOne(cells_.refused);
        return;
      }
      const std::uint32_t cell = cells_.x.cellOf(x);
      detail::addValue(&cells_.counts[cell], &cells_.moments[cell], detail::Moments::stepsIn(value));
    }

    detail::HistogramCells cells_;
  };

  Profile(auto* owner, std::string name, std::string title, detail::GivenOrDerived<Axis> x)
      : HistogramBase(owner, {std::move(name), std::move(title), {std::move(x)}, true}) {}

  Filler on(const auto& events) const { return Filler{cellsFor(events)}; }
};

/// An array of counters, such as one for each module. It is stored as a histogram with a bin for each index. An index
/// beyond the last is counted in the overflow.
class Counters : public detail::HistogramBase {
 public:
  struct Filler {
    PIXRECO_INLINE void add(std::uint64_t index) const { detail::addOne(counter(index)); }
    PIXRECO_INLINE void add(std::uint64_t index, std::uint64_t amount) const {
      detail::addAmount(counter(index), amount);
    }

    detail::HistogramCells cells_;

   private:
    PIXRECO_INLINE std::uint64_t* counter(std::uint64_t index) const {
      return &cells_.counts[index < cells_.x.bins ? index + 1 : cells_.x.overflowCell()];
    }
  };

  Counters(auto* owner, std::string name, std::string title, detail::GivenOrDerived<std::uint32_t> size)
      : HistogramBase(owner, {std::move(name), std::move(title), {indexAxis(std::move(size))}}) {}

  Filler on(const auto& events) const { return Filler{cellsFor(events)}; }

 private:
  static detail::GivenOrDerived<Axis> indexAxis(detail::GivenOrDerived<std::uint32_t> size);
};

}  // namespace pixreco
