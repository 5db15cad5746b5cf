#include "Plot.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace pixreco::monitoring {
namespace {

constexpr double left = 58, top = 10, bottom = 44, rightMargin = 16, barRoom = 62;

/// Round numbers, about `wanted` of them.
std::vector<double> ticksOf(const Axis& axis, double wanted) {
  const double rough = (axis.high - axis.low) / wanted, power = std::pow(10, std::floor(std::log10(rough)));
  const double step = power * (rough > 5 * power ? 10 : rough > 2 * power ? 5 : rough > power ? 2 : 1);
  std::vector<double> ticks;
  for (int i = 0; i <= wanted; ++i) {
    const double tick = (std::ceil(axis.low / step) + i) * step + 0.0;  // the sum turns -0 into 0
    if (tick <= axis.high) ticks.push_back(tick);
  }
  return ticks;
}

std::string tickText(double value) {
  if (std::abs(value) >= 1e6) return fmt::format("{:g}M", value / 1e6);
  return std::abs(value) >= 1e4 ? fmt::format("{:g}k", value / 1e3) : fmt::format("{:g}", value);
}

std::string text(double x, double y, const char* anchor, std::string_view words, const char* kind = "tick") {
  return fmt::format(R"(<text class="{}" x="{:.1f}" y="{:.1f}" text-anchor="{}">{}</text>)", kind, x, y, anchor,
                     escaped(words));
}

std::string uprightLabel(double x, double y, std::string_view words) {
  return fmt::format(R"svg(<g transform="translate({:.1f} {:.1f}) rotate(-90)">{}</g>)svg", x, y,
                     text(0, 0, "middle", words, "label"));
}

/// From dark blue through green to yellow, getting lighter all the way.
std::string shade(double share) {
  constexpr double stops[][3] = {{45, 30, 105}, {45, 95, 150}, {35, 150, 140}, {115, 200, 90}, {250, 228, 50}};
  const double place = std::clamp(share, 0., 1.) * 4;
  const int from = std::min(static_cast<int>(place), 3);
  const auto channel = [&](int i) { return std::lround(std::lerp(stops[from][i], stops[from + 1][i], place - from)); };
  return fmt::format("#{:02x}{:02x}{:02x}", channel(0), channel(1), channel(2));
}

}  // namespace

std::string escaped(std::string_view text) {
  std::string safe;
  for (const char letter : text) {
    const bool special = std::string_view("&<>\"'").find(letter) != std::string_view::npos;
    safe += special ? fmt::format("&#{};", static_cast<int>(letter)) : std::string(1, letter);
  }
  return safe;
}

Plot::Plot(std::string title, Axis x, Axis y, double width, double height)
    : title_(std::move(title)), x_(std::move(x)), y_(std::move(y)), width_(width), height_(height) {
  for (Axis* axis : {&x_, &y_}) axis->high = std::max(axis->high, axis->low + 1e-3);
}

Plot Plot::histogram(std::string title, const std::string& xLabel, const std::string& yLabel, const Binning& bins,
                     const std::vector<Series>& series) {
  std::uint64_t highest = 1;
  for (const Series& one : series) {
    for (std::size_t bin = 0; bin < bins.bins; ++bin) highest = std::max(highest, one.counts[bin]);
  }
  Plot plot(std::move(title), {xLabel, bins.low, bins.high}, {yLabel, 0, 1.25 * static_cast<double>(highest)});
  for (std::size_t i = 0; i < series.size(); ++i) {
    const char* colour = i == 0 ? "#1f62b0" : "#d9660b";
    const Counter& counts = series[i].counts;
    std::string outline = fmt::format("M{:.1f} {:.1f}", plot.xOf(bins.low), plot.yOf(0));
    for (std::size_t bin = 0; bin < bins.bins; ++bin)
      outline +=
          fmt::format("V{:.1f}H{:.1f}", plot.yOf(static_cast<double>(counts[bin])), plot.xOf(bins.edge(bin + 1)));
    plot.shapes_ +=
        fmt::format(R"(<path d="{0}V{1:.1f}" stroke="{2}" fill="{2}" fill-opacity=".12" stroke-width="1.4"/>)", outline,
                    plot.yOf(0), colour);
    const std::string entries = fmt::format("{}: {}, {} out of range", series[i].name,
                                            std::reduce(counts.counts.begin(), counts.counts.end()), counts[bins.bins]);
    plot.legend_ +=
        fmt::format(R"(<g fill="{}">{}</g>)", colour,
                    text(plot.xOf(bins.high) - 6, top + 15 * static_cast<double>(i + 1), "end", entries, "key"));
  }
  return plot;
}

double Plot::xOf(double value) const {
  return left +
         (value - x_.low) / (x_.high - x_.low) * (width_ - left - rightMargin - (colours_.label.empty() ? 0 : barRoom));
}

double Plot::yOf(double value) const { return top + (y_.high - value) / (y_.high - y_.low) * (height_ - top - bottom); }

void Plot::setColours(const std::string& label, double highest, bool logarithmic) {
  logarithmic_ = logarithmic;
  colours_ = {label, 0, logarithmic ? std::log10(std::max(highest, 10.)) : highest > 0 ? highest : 1};
}

std::string Plot::colourOf(double value) const {
  return shade((logarithmic_ ? std::log10(value) : value) / colours_.high);
}

void Plot::polygon(std::span<const Point> corners, const std::string& colour, const std::string& tip) {
  shapes_ += R"(<path d="M)";
  for (const auto& [x, y] : corners) shapes_ += fmt::format("{:.1f} {:.1f} ", xOf(x), yOf(y));
  shapes_ += fmt::format(R"(z" fill="{}")", colour);
  shapes_ += tip.empty() ? "/>" : fmt::format("><title>{}</title></path>", escaped(tip));
}

void Plot::box(Point low, Point high, const std::string& colour, const std::string& tip) {
  const Point corners[] = {low, {high.first, low.second}, high, {low.first, high.second}};
  polygon(corners, colour, tip);
}

void Plot::heatMap(const Counter& counts, const Binning& across, const Binning& up) {
  shapes_ += R"(<g shape-rendering="crispEdges">)";
  for (std::size_t bin = 0; bin < across.bins * up.bins; ++bin) {
    const std::size_t column = bin % across.bins, row = bin / across.bins;
    if (counts[bin] == 0) continue;
    box({across.edge(column), up.edge(row)}, {across.edge(column + 1), up.edge(row + 1)},
        colourOf(static_cast<double>(counts[bin])));
  }
  shapes_ += "</g>";
}

std::string Plot::axes() const {
  const double right = xOf(x_.high), floor = yOf(y_.low);
  std::string lines = fmt::format("M{0} {1}H{2:.1f}V{3:.1f}H{0}z", left, top, right, floor), words;
  for (const double tick : ticksOf(x_, std::floor((right - left) / 45))) {
    lines += fmt::format("M{:.1f} {:.1f}v4", xOf(tick), floor);
    words += text(xOf(tick), floor + 17, "middle", tickText(tick));
  }
  for (const double tick : ticksOf(y_, std::floor((floor - top) / 32))) {
    lines += fmt::format("M{} {:.1f}h-4", left, yOf(tick));
    words += text(left - 7, yOf(tick) + 4, "end", tickText(tick));
  }
  return fmt::format(R"(<path class="frame" d="{}"/>)", lines) + words +
         text((left + right) / 2, height_ - 8, "middle", x_.label, "label") +
         uprightLabel(14, (top + floor) / 2, y_.label);
}

std::string Plot::colourBar() const {
  constexpr int steps = 32;
  const double x = xOf(x_.high) + 8, length = height_ - top - bottom;
  std::string bar = R"(<g shape-rendering="crispEdges">)";
  for (int step = 0; step < steps; ++step) {
    bar += fmt::format(R"(<rect x="{:.1f}" y="{:.2f}" width="11" height="{:.2f}" fill="{}"/>)", x,
                       top + length * (steps - 1 - step) / steps, length / steps + 0.3, shade((step + 0.5) / steps));
  }
  bar += "</g>";
  for (const double tick : ticksOf(colours_, logarithmic_ ? std::ceil(colours_.high) : 6)) {
    if (logarithmic_ && tick != std::floor(tick)) continue;
    bar += text(x + 15, top + length * (1 - tick / colours_.high) + 4, "start",
                tickText(logarithmic_ ? std::pow(10, tick) : tick));
  }
  return bar + uprightLabel(width_ - 6, top + length / 2, colours_.label);
}

std::string Plot::html() const {
  // The inner <svg> clips what is drawn to the frame.
  return fmt::format(
      R"(<figure style="width:{1}px"><figcaption>{0}</figcaption><svg viewBox="0 0 {1} {2}" role="img" aria-label="{0}">)"
      R"(<svg x="{3}" y="{4}" width="{5:.1f}" height="{6}" viewBox="{3} {4} {5:.1f} {6}">{7}</svg>{8}{9}{10}</svg></figure>)"
      "\n",
      escaped(title_), width_, height_, left, top, xOf(x_.high) - left, height_ - top - bottom, shapes_, axes(),
      legend_, colours_.label.empty() ? "" : colourBar());
}

}  // namespace pixreco::monitoring
