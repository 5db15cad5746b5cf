#pragma once

#include <functional>

#include "storage/StoredOutput.h"

namespace pixreco::command {

/// Counts events, and remembers the first few for a message.
class EventList {
 public:
  void add(const EventId& id);
  bool empty() const { return count_ == 0; }
  std::string text() const;

 private:
  std::uint64_t count_ = 0;
  std::vector<std::string> first_;
};

/// Whether both outputs have a provenance. Plain CSV files have none, and so no runs, types or units.
bool bothDescribed(const detail::StoredOutput& a, const detail::StoredOutput& b);

/// Gets an event's id, and its index in each output.
using PairVisitor = std::function<void(const EventId& id, std::size_t inA, std::size_t inB)>;

/// Calls `visit` for each event that both outputs have, in the order of A. An id that recurs is paired with its like in
/// turn. Returns a line for each way in which the two lists of events differ.
///
/// If the two have their events in different orders, long lists of ids are sorted in temporary files.
std::vector<std::string> pairEvents(detail::StoredOutput& a, detail::StoredOutput& b, const PairVisitor& visit);

}  // namespace pixreco::command
