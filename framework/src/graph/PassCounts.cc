#include "PassCounts.h"

#include <fmt/format.h>

#include "Totals.h"

namespace pixreco::detail {
namespace {

std::uint64_t timesTrue(const Product& decision, const Totals& totals) {
  const auto tally = totals.tallies.find(decision.name);
  if (tally == totals.tallies.end() || !tally->second.contains(1)) return 0;
  return tally->second.at(1);
}

std::uint64_t eventsThatReach(const Node& node, const Graph& graph, const Totals& totals) {
  return node.gated() ? timesTrue(graph.products()[node.gate.product], totals) : totals.events;
}

}  // namespace

std::vector<PassCount> passCountsOf(const Graph& graph, const Totals& totals) {
  std::vector<PassCount> counts;
  for (const Node* node : graph.nodes()) {
    const std::uint64_t reached = eventsThatReach(*node, graph, totals);
    for (const Port* output : node->declared().outputs) {
      const Product& product = graph.products()[output->product];
      if (!product.isDecision) continue;
      counts.push_back({.name = product.nameAsDecision(), .seen = reached, .passed = timesTrue(product, totals)});
    }
    const bool isOutput = dynamic_cast<const Outputs*>(node->module.get()) != nullptr;
    if (isOutput) counts.push_back({.name = node->label, .isOutput = true, .seen = totals.events, .passed = reached});
  }
  std::ranges::stable_partition(counts, [](const PassCount& count) { return !count.isOutput; });
  return counts;
}

void addPassCounts(std::vector<PassCount>& sums, const std::vector<PassCount>& more) {
  for (const PassCount& count : more) {
    const auto sum = std::ranges::find(sums, count.name, &PassCount::name);
    if (sum == sums.end()) {
      sums.push_back(count);
    } else {
      sum->seen += count.seen;
      sum->passed += count.passed;
    }
  }
}

std::string passCountsText(const std::vector<PassCount>& counts) {
  if (std::ranges::all_of(counts, &PassCount::isOutput)) return "";
  const std::string heading = "filter or output";
  std::size_t width = heading.size();
  for (const PassCount& count : counts) width = std::max(width, count.name.size());

  std::string table = fmt::format("\n  {:<{}}  {:>10}  {:>10}  {:>9}\n", heading, width, "seen", "passed", "share");
  for (const PassCount& count : counts) {
    table += fmt::format("  {:<{}}  {:>10}  {:>10}", count.name, width, count.seen, count.passed);
    if (count.seen > 0)
      table += fmt::format("  {:>7.4g} %", 100 * static_cast<double>(count.passed) / static_cast<double>(count.seen));
    table += '\n';
  }
  return table;
}

}  // namespace pixreco::detail
