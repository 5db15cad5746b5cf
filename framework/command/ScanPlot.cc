#include <fmt/format.h>

#include <cmath>
#include <set>

#include "Scan.h"

namespace pixreco::command {
namespace {

using detail::Setup;

struct ScanAxis {
  const char* title;
  std::uint32_t Setup::* value;
};

constexpr ScanAxis axes[] = {{"threads", &Setup::threads}, {"streams", &Setup::streams}, {"batch", &Setup::batch}};
constexpr const char* colours[] = {"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"};
// These are the edges of the frame, and the height of a line of the legend, in pixels.
constexpr double left = 90, right = 600, top = 40, bottom = 380, legendLine = 20;

std::set<std::uint32_t> valuesOn(const ScanAxis& axis, const std::vector<ScanPoint>& points) {
  std::set<std::uint32_t> values;
  for (const ScanPoint& point : points) values.insert(point.setup.*axis.value);
  return values;
}

/// The names and values of the settings that tell one line of the plot from the others.
using LineSettings = std::vector<std::pair<std::string, std::uint32_t>>;
/// A line's points, by their value on the axis.
using PlotLine = std::map<std::uint32_t, const ScanPoint*>;

/// A setting that merely follows the axis, as streams follow threads by default, does not split a line.
std::map<LineSettings, PlotLine> lines(const ScanAxis& axis, const std::vector<ScanPoint>& points) {
  const auto follows = [&](const ScanAxis& other) {
    std::set<std::pair<std::uint32_t, std::uint32_t>> pairs;
    for (const ScanPoint& point : points) pairs.emplace(point.setup.*axis.value, point.setup.*other.value);
    return pairs.size() == valuesOn(axis, points).size();
  };
  std::map<LineSettings, PlotLine> found;
  for (const ScanPoint& point : points) {
    LineSettings settings;
    for (const ScanAxis& other : axes) {
      if (!follows(other)) settings.emplace_back(other.title, point.setup.*other.value);
    }
    found[settings][point.setup.*axis.value] = &point;
  }
  return found;
}

/// 1, 2 or 5 times a power of ten, for about five ticks.
double tickStep(double highest) {
  const double power = std::pow(10, std::floor(std::log10(highest / 5)));
  const double ratio = highest / 5 / power;
  if (ratio < 1.5) return power;
  if (ratio < 3.5) return 2 * power;
  if (ratio < 7.5) return 5 * power;
  return 10 * power;
}

std::string label(double x, double y, const char* anchor, const std::string& text) {
  return fmt::format("<text x='{:.1f}' y='{:.1f}' text-anchor='{}'>{}</text>\n", x, y, anchor, text);
}

}  // namespace

std::string plotScan(const std::vector<ScanPoint>& points) {
  const ScanAxis& axis =
      *std::ranges::max_element(axes, {}, [&](const ScanAxis& a) { return valuesOn(a, points).size(); });
  const std::set<std::uint32_t> values = valuesOn(axis, points);
  const double highest =
      std::ranges::max_element(points, {}, [](const ScanPoint& p) { return p.rates.back(); })->rates.back();
  const double step = tickStep(highest);
  const int ticks = static_cast<int>(std::ceil(highest / step));
  // The horizontal axis is logarithmic, with a margin on both sides.
  constexpr double margin = 0.3;
  const double low = std::log2(*values.begin()) - margin;
  const double high = std::log2(*values.rbegin()) + margin;
  const auto x = [&](double value) { return left + (right - left) * (std::log2(value) - low) / (high - low); };
  const auto y = [&](double rate) { return bottom - (bottom - top) * rate / (ticks * step); };

  std::string svg =
      label(left, top - 16, "start", fmt::format("Events/s on {}: median and range", points.front().setup.backend));
  for (int tick = 0; tick <= ticks; ++tick) {
    svg += fmt::format("<path d='M{} {:.1f}H{}' stroke='#ddd'/>\n", left, y(tick * step), right);
    svg += label(left - 8, y(tick * step) + 4, "end", fmt::format("{:.7g}", tick * step));
  }
  for (const std::uint32_t value : values) svg += label(x(value), bottom + 20, "middle", std::to_string(value));
  svg += label((left + right) / 2, bottom + 44, "middle", axis.title);

  int index = 0;
  for (const auto& [settings, line] : lines(axis, points)) {
    svg += fmt::format("<g fill='{0}' stroke='{0}' stroke-width='2'>\n", colours[index % std::size(colours)]);
    std::string corners, name;
    for (const auto& [value, point] : line) {
      corners += fmt::format("{:.1f},{:.1f} ", x(value), y(point->median()));
      svg += fmt::format("<circle cx='{0:.1f}' cy='{1:.1f}' r='3'/><path d='M{0:.1f} {2:.1f}V{3:.1f}'/>\n", x(value),
                         y(point->median()), y(point->rates.front()), y(point->rates.back()));
    }
    for (const auto& [title, value] : settings) name += fmt::format("{}{} {}", name.empty() ? "" : ", ", title, value);
    svg += fmt::format("<polyline points='{}' fill='none'/>\n<g stroke='none'>{}</g></g>\n", corners,
                       label(right + 16, top + legendLine * index, "start", name));
    ++index;
  }
  return fmt::format(
      "<svg xmlns='http://www.w3.org/2000/svg' width='800' height='{}' font-family='sans-serif' font-size='14'>\n"
      "<rect width='100%' height='100%' fill='white'/>\n{}</svg>\n",
      std::max(bottom + 60, top + legendLine * index), svg);
}

}  // namespace pixreco::command
