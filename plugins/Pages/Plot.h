#pragma once

#include <span>
#include <string>
#include <vector>

#include <pixreco/framework/HistogramData.h>

namespace pixreco::monitoring {

/// What one side of a plot spans.
struct Range {
  std::string label;  ///< with its unit
  double low = 0;
  double high = 0;
  bool logarithmic = false;  ///< Both ends must then be above 0.
};

/// One figure, as inline SVG. Everything is drawn in the coordinates of its ranges.
class Plot {
 public:
  struct Point {
    double x, y;
  };

  struct Series {
    const char* name;
    const HistogramData& histogram;
    /// If there is one, it has the same bins. It is drawn as a dashed line, with its counts times the scale.
    const HistogramData* reference = nullptr;
    double referenceScale = 1;
  };

  /// A linear scale starts at zero, and a logarithmic one at one.
  enum class Scale { Linear, Logarithmic };

  /// The width and the height are in screen pixels.
  Plot(std::string title, Range x, Range y, double width = 440, double height = 300);

  /// The outlines of one or two histograms with the same bins. Their edges are drawn as multiples of `xUnit`.
  static Plot outlines(std::string title, const std::string& xLabel, const std::string& yLabel,
                       const std::vector<Series>& series, double xUnit = 1);

  /// A histogram of two axes, with a box in the colour of its count for each bin that is not empty.
  static Plot heatMap(std::string title, const std::string& colourLabel, const HistogramData& histogram, double width,
                      double height);

  /// Adds a colour bar. Call it before anything is drawn, since the bar takes some of the width.
  void setColours(const std::string& label, double highest, Scale scale);
  std::string colourOf(double value) const;

  /// The tip shows when the pointer rests on the shape.
  void polygon(std::span<const Point> corners, const std::string& colour, const std::string& tip = "");
  void box(Point low, Point high, const std::string& colour, const std::string& tip = "");
  void line(const std::vector<Point>& points, const std::string& colour);
  /// These two keep their size on the screen, whatever the ranges are.
  void dot(Point centre, const std::string& colour, const std::string& tip = "");
  void ring(Point centre, const std::string& colour, const std::string& tip = "");

  /// The legend's lines count from 0, downwards from the top right corner.
  void addToLegend(const std::string& words, std::size_t line, const char* colour);

  /// The finished <figure>.
  std::string html() const;

 private:
  bool hasColourBar() const { return !colours_.label.empty(); }
  double frameWidth() const;
  double frameHeight() const;
  /// Where a value is in the picture, in screen pixels from its top left corner.
  double xOf(double value) const;
  double yOf(double value) const;

  std::string outlineOf(const HistogramData& histogram, double xUnit, double scale) const;
  void drawSeries(const Series& series, double xUnit, const char* colour);
  std::string axes() const;
  std::string colourBar() const;

  std::string title_;
  Range x_, y_;
  Range colours_;  // of the logarithm, if the scale is logarithmic
  Scale colourScale_ = Scale::Linear;
  double width_, height_;
  std::string shapes_, legend_;
};

}  // namespace pixreco::monitoring
