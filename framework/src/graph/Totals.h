#pragma once

#include <map>

#include "Graph.h"

namespace pixreco::detail {

struct SkippedEvent {
  void serialize(Archive& archive) { archive(id, position, error); }

  EventId id;
  std::uint64_t position = 0;
  std::string error;
};

/// What the framework itself adds up over the events.
struct Totals {
  /// A stream keeps the ids of all skipped events, but only this many messages.
  static constexpr std::size_t maxMessages = 1000;

  void operator+=(const Totals& other);

  std::map<std::string, std::map<std::int64_t, std::uint64_t>> tallies;  ///< by product and value: the rows
  std::vector<SkippedEvent> skipped;                                     ///< in a sum, by position
};

/// The module whose State cannot be saved, if there is one.
const Node* findUnsavable(const Graph& graph);

/// The totals and every module's States. Two such strings, joined, stand for their sum.
std::string saveState(const Graph& graph, const Totals& totals);
void addState(std::string_view saved, const Graph& graph, Totals& totals);

}  // namespace pixreco::detail
