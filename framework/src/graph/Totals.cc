#include "Totals.h"

#include "PassCounts.h"

namespace pixreco::detail {
namespace {

/// Outputs hold these bytes, so their layout must not change.
struct SavedState {
  void serialize(Archive& archive) { archive(totals.tallies, totals.skipped, states); }

  Totals totals;
  std::map<std::string, std::vector<std::string>> states;  // by label
};

/// The counts of events and rows are saved among the States, under a label that no module can have. Outputs of the
/// first release do not have them.
constexpr const char* countsLabel = "(counts)";
constexpr const char* passCountsLabel = "(passed)";

void saveCounts(SavedState& saved) {
  saved.states[countsLabel] = {Archive::save(saved.totals.events), Archive::save(saved.totals.rows)};
}

void loadCounts(SavedState& saved) {
  const std::vector<std::string>& counts = saved.states[countsLabel];
  if (counts.size() != 2) return;
  std::string_view events = counts[0];
  std::string_view rows = counts[1];
  saved.totals.events = Archive::load<std::uint64_t>(events);
  saved.totals.rows = Archive::load<std::map<std::string, std::uint64_t>>(rows);
}

}  // namespace

void Totals::operator+=(const Totals& other) {
  for (const auto& [product, counts] : other.tallies) {
    for (const auto& [value, count] : counts) tallies[product][value] += count;
  }
  for (const auto& [product, count] : other.rows) rows[product] += count;
  events += other.events;
  if (other.skipped.empty()) return;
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
  SavedState saved{totals};
  saveCounts(saved);
  for (const PassCount& count : passCountsOf(graph, totals))
    saved.states[passCountsLabel].push_back(Archive::save(count));
  for (const Node* node : graph.nodes()) {
    for (const StateSlot& state : node->declared().states) saved.states[node->label].push_back(state.save());
  }
  return Archive::save(saved);
}

void addState(std::string_view saved, const Graph& graph, Totals& totals) {
  while (!saved.empty()) {
    auto part = Archive::load<SavedState>(saved);
    loadCounts(part);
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

std::vector<PassCount> passCountsIn(std::string_view saved, const std::filesystem::path& file) {
  std::vector<PassCount> sums;
  try {
    while (!saved.empty()) {
      auto part = Archive::load<SavedState>(saved);
      for (std::string_view bytes : part.states[passCountsLabel])
        addPassCounts(sums, {Archive::load<PassCount>(bytes)});
    }
  } catch (const std::exception& error) {
    throw std::runtime_error(file.string() + ": its saved sums are damaged: " + error.what());
  }
  return sums;
}

}  // namespace pixreco::detail
