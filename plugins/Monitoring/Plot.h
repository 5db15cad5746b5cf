#pragma once

#include <span>
#include <string>

#include "Histograms.h"

namespace pixreco::monitoring {

/// Makes any text safe for an element or an attribute.
std::string escaped(std::string_view text);

struct Axis {
  std::string label;  ///< with its unit
  double low, high;
};

/// One figure, as inline SVG. Everything is drawn in the axes' coordinates.
class Plot {
 public:
  using Point = std::pair<double, double>;

  struct Series {
    const char* name;
    const Counter& counts;
  };

  Plot(std::string title, Axis x, Axis y, double width = 440, double height = 300);

  /// Outlines of one or two histograms.
  static Plot histogram(std::string title, const std::string& xLabel, const std::string& yLabel, const Binning& bins,
                        const std::vector<Series>& series);

  /// Adds a colour bar, from zero or, on a logarithmic scale, from one.
  void setColours(const std::string& label, double highest, bool logarithmic = false);
  std::string colourOf(double value) const;

  /// A tip shows when the pointer rests on the shape.
  void polygon(std::span<const Point> corners, const std::string& colour, const std::string& tip = "");
  void box(Point low, Point high, const std::string& colour, const std::string& tip = "");
  /// A box in the colour of its count for each bin that is not empty.
  void heatMap(const Counter& counts, const Binning& across, const Binning& up);

  /// A <figure>.
  std::string html() const;

 private:
  double xOf(double value) const;
  double yOf(double value) const;
  std::string axes() const;
  std::string colourBar() const;

  std::string title_;
  Axis x_, y_, colours_{};
  bool logarithmic_ = false;
  double width_, height_;
  std::string shapes_, legend_;
};

}  // namespace pixreco::monitoring
