#include "Plot.h"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "Html.h"

namespace pixreco::monitoring {
namespace {

// The room around the frame, and between ticks, in screen pixels.
constexpr double leftMargin = 58;
constexpr double rightMargin = 16;
constexpr double topMargin = 10;
constexpr double bottomMargin = 44;
constexpr double colourBarRoom = 62;
constexpr double xTickSpacing = 45;
constexpr double yTickSpacing = 32;

/// The smallest step of 1, 2 or 5 times a power of ten that is no smaller than `rough`.
double roundStep(double rough) {
  const double power = std::pow(10, std::floor(std::log10(rough)));
  for (const double factor : {1, 2, 5}) {
    if (rough <= factor * power) return factor * power;
  }
  return 10 * power;
}

/// The numbers 1, 2 and 5 times a power of ten within the range.
std::vector<double> logarithmicTicksOf(const Range& range) {
  std::vector<double> ticks;
  for (auto exponent = std::lround(std::log10(range.low)) - 1; std::pow(10, exponent) <= range.high; ++exponent) {
    for (const double factor : {1, 2, 5}) {
      const double tick = factor * std::pow(10, exponent);
      if (tick >= range.low && tick <= range.high) ticks.push_back(tick);
    }
  }
  return ticks;
}

/// How far along the range a value lies, from 0 to 1.
double shareAlong(const Range& range, double value) {
  if (range.logarithmic) return std::log(value / range.low) / std::log(range.high / range.low);
  return (value - range.low) / (range.high - range.low);
}

/// About `wanted` round numbers within the range.
std::vector<double> ticksOf(const Range& range, double wanted) {
  if (range.logarithmic) return logarithmicTicksOf(range);
  const double step = roundStep((range.high - range.low) / wanted);
  const double firstStep = std::ceil(range.low / step);
  std::vector<double> ticks;
  for (int i = 0; i <= wanted; ++i) {
    const double tick = (firstStep + i) * step;
    if (tick <= range.high) ticks.push_back(tick);
  }
  return ticks;
}

std::string tickText(double value) {
  if (std::abs(value) >= 1e6) return fmt::format("{:g}M", value / 1e6);
  if (std::abs(value) >= 1e4) return fmt::format("{:g}k", value / 1e3);
  return fmt::format("{:g}", value);
}

/// A page has up to 200,000 of these, and fmt prints a rounded number much faster than one with a set precision.
std::string pathPoint(double x, double y) {
  return fmt::format(FMT_COMPILE("{} {} "), std::round(10 * x) / 10, std::round(10 * y) / 10);
}

std::string svgText(double x, double y, const char* anchor, std::string_view words, const char* style = "tick") {
  return fmt::format(R"(<text class="{}" x="{:.1f}" y="{:.1f}" text-anchor="{}">{}</text>)", style, x, y, anchor,
                     escaped(words));
}

std::string uprightLabel(double x, double y, std::string_view words) {
  return fmt::format(R"svg(<g transform="translate({:.1f} {:.1f}) rotate(-90)">{}</g>)svg", x, y,
                     svgText(0, 0, "middle", words, "label"));
}

/// A colour for a share from 0 to 1. It goes from dark blue through green to yellow, and gets lighter all the way.
std::string shade(double share) {
  constexpr int segments = 4;
  constexpr double stops[segments + 1][3] = {
      {45, 30, 105}, {45, 95, 150}, {35, 150, 140}, {115, 200, 90}, {250, 228, 50}};
  const double place = std::clamp(share, 0., 1.) * segments;
  const int from = std::min(static_cast<int>(place), segments - 1);
  const auto channel = [&](int i) { return std::lround(std::lerp(stops[from][i], stops[from + 1][i], place - from)); };
  return fmt::format("#{:02x}{:02x}{:02x}", channel(0), channel(1), channel(2));
}

double highestBin(const HistogramData& histogram) {
  std::uint64_t highest = 0;
  for (std::uint32_t bin = 0; bin < histogram.axes[0].bins(); ++bin) highest = std::max(highest, histogram.count(bin));
  return static_cast<double>(highest);
}

Range rangeOf(const Axis& axis) { return {axis.title(), axis.low(), axis.high()}; }

}  // namespace

Plot::Plot(std::string title, Range x, Range y, double width, double height)
    : title_(std::move(title)), x_(std::move(x)), y_(std::move(y)), width_(width), height_(height) {
  constexpr double narrowest = 1e-3;  // An empty range could not be scaled to the frame.
  x_.high = std::max(x_.high, x_.low + narrowest);
  y_.high = std::max(y_.high, y_.low + narrowest);
}

Plot Plot::outlines(std::string title, const std::string& xLabel, const std::string& yLabel,
                    const std::vector<Series>& series, double xUnit) {
  constexpr double roomForLegend = 1.25;
  const Axis& axis = series.front().histogram.axes[0];
  double highest = 1;
  bool hasReference = false;
  for (const Series& one : series) {
    highest = std::max(highest, highestBin(one.histogram));
    if (one.reference == nullptr) continue;
    highest = std::max(highest, highestBin(*one.reference) * one.referenceScale);
    hasReference = true;
  }
  Plot plot(std::move(title), {xLabel, axis.low() / xUnit, axis.high() / xUnit}, {yLabel, 0, roomForLegend * highest});
  for (std::size_t i = 0; i < series.size(); ++i) {
    const char* colour = i == 0 ? "#1f62b0" : "#d9660b";
    const HistogramData& histogram = series[i].histogram;
    plot.drawSeries(series[i], xUnit, colour);
    plot.addToLegend(
        fmt::format("{}: {}, {} out of range", series[i].name, histogram.entries(), histogram.entriesOutside()), i,
        colour);
  }
  if (hasReference) plot.addToLegend("dashed: the reference", series.size(), "#1c2430");
  return plot;
}

std::string Plot::outlineOf(const HistogramData& histogram, double xUnit, double scale) const {
  // In an SVG path, M moves to a point, V draws a vertical line to a y, and H a horizontal one to an x.
  const Axis& axis = histogram.axes[0];
  std::string path = fmt::format("M{:.1f} {:.1f}", xOf(x_.low), yOf(0));
  for (std::uint32_t bin = 0; bin < axis.bins(); ++bin) {
    const double count = scale * static_cast<double>(histogram.count(bin));
    path += fmt::format("V{:.1f}H{:.1f}", yOf(count), xOf(axis.edge(bin + 1) / xUnit));
  }
  return path + fmt::format("V{:.1f}", yOf(0));
}

void Plot::drawSeries(const Series& series, double xUnit, const char* colour) {
  shapes_ += fmt::format(R"(<path d="{0}" stroke="{1}" fill="{1}" fill-opacity=".12" stroke-width="1.4"/>)",
                         outlineOf(series.histogram, xUnit, 1), colour);
  if (series.reference == nullptr) return;
  shapes_ += fmt::format(R"(<path class="reference" d="{}" stroke="#1c2430" fill="none" stroke-dasharray="3 2"/>)",
                         outlineOf(*series.reference, xUnit, series.referenceScale));
}

void Plot::addToLegend(const std::string& words, std::size_t line, const char* colour) {
  constexpr double lineHeight = 15;
  const double y = topMargin + lineHeight * static_cast<double>(line + 1);
  legend_ += fmt::format(R"(<g fill="{}">{}</g>)", colour, svgText(xOf(x_.high) - 6, y, "end", words, "key"));
}

Plot Plot::heatMap(std::string title, const std::string& colourLabel, const HistogramData& histogram, double width,
                   double height) {
  const Axis& across = histogram.axes[0];
  const Axis& up = histogram.axes[1];
  std::uint64_t highest = 0;
  for (std::uint32_t x = 0; x < across.bins(); ++x) {
    for (std::uint32_t y = 0; y < up.bins(); ++y) highest = std::max(highest, histogram.count(x, y));
  }

  Plot plot(std::move(title), rangeOf(across), rangeOf(up), width, height);
  plot.setColours(colourLabel, static_cast<double>(highest), Scale::Logarithmic);
  plot.shapes_ += R"(<g shape-rendering="crispEdges">)";
  for (std::uint32_t y = 0; y < up.bins(); ++y) {
    for (std::uint32_t x = 0; x < across.bins(); ++x) {
      const auto count = static_cast<double>(histogram.count(x, y));
      if (count > 0) plot.box({across.edge(x), up.edge(y)}, {across.edge(x + 1), up.edge(y + 1)}, plot.colourOf(count));
    }
  }
  plot.shapes_ += "</g>";
  return plot;
}

double Plot::frameWidth() const { return width_ - leftMargin - rightMargin - (hasColourBar() ? colourBarRoom : 0); }
double Plot::frameHeight() const { return height_ - topMargin - bottomMargin; }
double Plot::xOf(double value) const { return leftMargin + shareAlong(x_, value) * frameWidth(); }
double Plot::yOf(double value) const { return topMargin + (1 - shareAlong(y_, value)) * frameHeight(); }

void Plot::setColours(const std::string& label, double highest, Scale scale) {
  colourScale_ = scale;
  if (scale == Scale::Logarithmic) {
    colours_ = {label, 0, std::log10(std::max(highest, 10.))};
  } else {
    colours_ = {label, 0, highest > 0 ? highest : 1};
  }
}

std::string Plot::colourOf(double value) const {
  const double scaled = colourScale_ == Scale::Logarithmic ? std::log10(value) : value;
  return shade(scaled / colours_.high);
}

void Plot::polygon(std::span<const Point> corners, const std::string& colour, const std::string& tip) {
  shapes_ += R"(<path d="M)";
  for (const Point& corner : corners) shapes_ += pathPoint(xOf(corner.x), yOf(corner.y));
  shapes_ += fmt::format(R"(z" fill="{}")", colour);
  shapes_ += tip.empty() ? "/>" : fmt::format("><title>{}</title></path>", escaped(tip));
}

void Plot::box(Point low, Point high, const std::string& colour, const std::string& tip) {
  const Point corners[] = {low, {high.x, low.y}, high, {low.x, high.y}};
  polygon(corners, colour, tip);
}

void Plot::line(const std::vector<Point>& points, const std::string& colour) {
  shapes_ += R"(<path d="M)";
  for (const Point& point : points) shapes_ += pathPoint(xOf(point.x), yOf(point.y));
  shapes_ += fmt::format(R"(" fill="none" stroke="{}" stroke-width="1.4"/>)", colour);
}

void Plot::dot(Point centre, const std::string& colour, const std::string& tip) {
  shapes_ += fmt::format(R"(<circle cx="{:.1f}" cy="{:.1f}" r="2.5" fill="{}"><title>{}</title></circle>)",
                         xOf(centre.x), yOf(centre.y), colour, escaped(tip));
}

void Plot::ring(Point centre, const std::string& colour, const std::string& tip) {
  // The wider white ring underneath sets it off from any colour.
  const std::string circle = fmt::format(R"(circle cx="{:.1f}" cy="{:.1f}" r="8")", xOf(centre.x), yOf(centre.y));
  shapes_ += fmt::format(R"(<{} fill="none" stroke="#fff" stroke-width="4.5"/>)", circle);
  shapes_ += fmt::format(R"(<{} fill="none" stroke="{}" stroke-width="2.2"><title>{}</title></circle>)", circle, colour,
                         escaped(tip));
}

std::string Plot::axes() const {
  const double right = xOf(x_.high);
  const double bottom = yOf(y_.low);
  std::string lines = fmt::format("M{0} {1}H{2:.1f}V{3:.1f}H{0}z", leftMargin, topMargin, right, bottom);
  std::string words;
  for (const double tick : ticksOf(x_, std::floor(frameWidth() / xTickSpacing))) {
    lines += fmt::format("M{:.1f} {:.1f}v4", xOf(tick), bottom);
    words += svgText(xOf(tick), bottom + 17, "middle", tickText(tick));
  }
  for (const double tick : ticksOf(y_, std::floor(frameHeight() / yTickSpacing))) {
    lines += fmt::format("M{} {:.1f}h-4", leftMargin, yOf(tick));
    words += svgText(leftMargin - 7, yOf(tick) + 4, "end", tickText(tick));
  }
  words += svgText((leftMargin + right) / 2, height_ - 8, "middle", x_.label, "label");
  words += uprightLabel(14, (topMargin + bottom) / 2, y_.label);
  return fmt::format(R"(<path class="frame" d="{}"/>)", lines) + words;
}

std::string Plot::colourBar() const {
  constexpr int steps = 32;
  constexpr double overlap = 0.3;  // It hides the seams between the steps.
  const double x = xOf(x_.high) + 8;
  const double length = frameHeight();
  std::string bar = R"(<g shape-rendering="crispEdges">)";
  for (int step = 0; step < steps; ++step) {
    const double y = topMargin + length * (steps - 1 - step) / steps;
    bar += fmt::format(R"(<rect x="{:.1f}" y="{:.2f}" width="11" height="{:.2f}" fill="{}"/>)", x, y,
                       length / steps + overlap, shade((step + 0.5) / steps));
  }
  bar += "</g>";

  const bool logarithmic = colourScale_ == Scale::Logarithmic;
  for (const double tick : ticksOf(colours_, logarithmic ? std::ceil(colours_.high) : 6)) {
    if (logarithmic && tick != std::floor(tick)) continue;  // Only powers of ten get a number.
    const double y = topMargin + length * (1 - tick / colours_.high);
    bar += svgText(x + 15, y + 4, "start", tickText(logarithmic ? std::pow(10, tick) : tick));
  }
  return bar + uprightLabel(width_ - 6, topMargin + length / 2, colours_.label);
}

std::string Plot::html() const {
  // An <svg> within the picture clips the shapes to the frame.
  std::string picture =
      fmt::format(R"(<svg x="{0}" y="{1}" width="{2:.1f}" height="{3}" viewBox="{0} {1} {2:.1f} {3}">{4}</svg>)",
                  leftMargin, topMargin, frameWidth(), frameHeight(), shapes_);
  picture += axes();
  picture += legend_;
  if (hasColourBar()) picture += colourBar();
  return fmt::format(R"(<figure style="width:{1}px"><figcaption>{0}</figcaption>)"
                     R"(<svg viewBox="0 0 {1} {2}" role="img" aria-label="{0}">{3}</svg></figure>)"
                     "\n",
                     escaped(title_), width_, height_, picture);
}

}  // namespace pixreco::monitoring
