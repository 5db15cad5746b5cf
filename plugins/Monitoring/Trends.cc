#include "Trends.h"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "Html.h"
#include "Plot.h"

namespace pixreco::monitoring {
namespace {

constexpr std::size_t mostTrendPoints = 300;

/// One block, or several that follow one another.
struct TrendPoint {
  double x = 0;
  std::string name;
  Trends::Block sums;
};

std::string nameOfBlock(const Trends::BlockId& id) {
  return fmt::format("run {}, block {}", id.run, id.luminosityBlock);
}

std::vector<TrendPoint> trendPointsOf(const Trends& trends, bool isOneRun) {
  const std::vector<std::pair<Trends::BlockId, Trends::Block>> blocks(trends.blocks.begin(), trends.blocks.end());
  const std::size_t blocksInPoint = (blocks.size() + mostTrendPoints - 1) / mostTrendPoints;
  std::vector<TrendPoint> points;
  for (std::size_t first = 0; first < blocks.size(); first += blocksInPoint) {
    const std::size_t last = std::min(first + blocksInPoint, blocks.size()) - 1;
    TrendPoint& point = points.emplace_back();
    point.x = static_cast<double>(isOneRun ? blocks[first].first.luminosityBlock : first + 1);
    point.name = nameOfBlock(blocks[first].first);
    if (last > first) point.name += " to " + nameOfBlock(blocks[last].first);
    for (std::size_t i = first; i <= last; ++i) point.sums += blocks[i].second;
  }
  return points;
}

/// A mean that is drawn for each point.
struct TrendQuantity {
  const char* title;
  const char* label;
  std::uint64_t Trends::Block::* sum;
  std::uint64_t Trends::Block::* entries;

  double in(const TrendPoint& point) const {
    return static_cast<double>(point.sums.*sum) / static_cast<double>(std::max<std::uint64_t>(point.sums.*entries, 1));
  }
};

std::string trendPlot(const TrendQuantity& quantity, const std::vector<TrendPoint>& points, const char* xLabel) {
  constexpr double headroom = 1.15;
  double highest = 0;
  for (const TrendPoint& point : points) highest = std::max(highest, quantity.in(point));
  const double top = highest > 0 ? headroom * highest : 1;
  const double margin = std::max(1., 0.03 * (points.back().x - points.front().x));
  Plot plot(quantity.title, {xLabel, points.front().x - margin, points.back().x + margin},
            {quantity.label, -0.03 * top, top}, 328, 246);
  for (const TrendPoint& point : points) {
    plot.dot({point.x, quantity.in(point)}, "#1f62b0",
             fmt::format("{}: {:.6g} in {} events", point.name, quantity.in(point), point.sums.events));
  }
  return plot.html();
}

}  // namespace

void Trends::Block::operator+=(const Block& other) {
  events += other.events;
  digis += other.digis;
  clusters += other.clusters;
  charge += other.charge;
  errors += other.errors;
}

void Trends::add(const EventId& id, View<const Digis> digis, View<const Clusters> clusters, std::uint32_t errors) {
  Block event{.events = 1, .clusters = clusters.rows(), .errors = errors};
  for (std::uint32_t row = 0; row < digis.rows(); ++row) {
    // As in the occupancy, a digi that a cut removed counts too. It has kept its charge.
    if (digis.adc(row) > 0 || digis.moduleInd(row) != gpuClustering::invalidModuleId) ++event.digis;
  }
  for (const std::uint32_t charge : clusters.charge()) event.charge += charge;
  blocks[{id.run, id.luminosityBlock}] += event;
}

void Trends::operator+=(const Trends& other) {
  for (const auto& [id, block] : other.blocks) blocks[id] += block;
}

std::string Trends::html() const {
  if (blocks.empty()) return "";
  const BlockId first = blocks.begin()->first;
  const BlockId last = blocks.rbegin()->first;
  const bool isOneRun = first.run == last.run;
  const std::vector<TrendPoint> points = trendPointsOf(*this, isOneRun);

  constexpr TrendQuantity quantities[] = {{"Digis", "digis an event", &Block::digis, &Block::events},
                                          {"Clusters", "clusters an event", &Block::clusters, &Block::events},
                                          {"Cluster charge", "mean (electrons)", &Block::charge, &Block::clusters},
                                          {"FED errors", "errors an event", &Block::errors, &Block::events}};
  std::string figures;
  for (const TrendQuantity& quantity : quantities)
    figures += trendPlot(quantity, points, isOneRun ? "luminosity block" : "luminosity blocks of all runs, in order");
  const std::string note = first == last ? fmt::format("All events are of {}.", nameOfBlock(first))
                                         : fmt::format("From {} to {}.", nameOfBlock(first), nameOfBlock(last));
  return htmlSection("trends", "By luminosity block", note, figures);
}

}  // namespace pixreco::monitoring
