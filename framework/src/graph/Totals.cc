#include "Totals.h"

namespace pixreco::detail {
namespace {

struct Saved {
  void serialize(Archive& archive) { archive(totals.tallies, totals.skipped, states); }

  Totals totals;
  std::map<std::string, std::vector<std::string>> states;  // by label
};

}  // namespace

void Totals::operator+=(const Totals& other) {
  for (const auto& [product, counts] : other.tallies) {
    for (const auto& [value, rows] : counts) tallies[product][value] += rows;
  }
  skipped.insert(skipped.end(), other.skipped.begin(), other.skipped.end());
  std::ranges::sort(skipped, {}, &SkippedEvent::position);
}

const Node* findUnsavable(const Graph& graph) {
  for (const Node* node : graph.nodes()) {
    if (std::ranges::any_of(node->declared().states, [](const StateSlot& state) { return !state.save; })) return node;
  }
  return nullptr;
}

std::string saveState(const Graph& graph, const Totals& totals) {
  Saved saved{totals};
  for (const Node* node : graph.nodes()) {
    for (const StateSlot& state : node->declared().states) saved.states[node->label].push_back(state.save());
  }
  return Archive::save(saved);
}

void addState(std::string_view saved, const Graph& graph, Totals& totals) {
  while (!saved.empty()) {
    auto part = Archive::load<Saved>(saved);
    totals += part.totals;
    for (const Node* node : graph.nodes()) {
      const std::vector<StateSlot>& states = node->declared().states;
      const std::vector<std::string>& values = part.states[node->label];
      if (values.size() != states.size())
        throw std::runtime_error(node->title() + " has other States now than when they were saved");
      for (std::size_t i = 0; i < states.size(); ++i) states[i].add(values[i]);
    }
  }
}

}  // namespace pixreco::detail
