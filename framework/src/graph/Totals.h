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

  /// For each product with a tallied column, the number of rows that have each value.
  std::map<std::string, std::map<std::int64_t, std::uint64_t>> tallies;
  std::vector<SkippedEvent> skipped;  ///< In a sum they are sorted by position.
  std::uint64_t events = 0;
  std::map<std::string, std::uint64_t> rows;  ///< by product
};

/// The module whose State cannot be saved, if there is one.
const Node* findUnsavable(const Graph& graph);

/// The totals and every module's States, as bytes. Two such strings, joined, stand for their sum.
std::string saveState(const Graph& graph, const Totals& totals);
/// Adds what saveState gave to the modules' States and to the totals.
void addState(std::string_view saved, const Graph& graph, Totals& totals);

}  // namespace pixreco::detail
