#pragma once

#include "Graph.h"

namespace pixreco::detail {

/// The conditions of every range of runs.
class ConditionsStore {
 public:
  /// Checks that every condition that a module needs has a source, and only one for any run.
  explicit ConditionsStore(const Graph& graph);

  /// Reads and derives them all, so that a bad file shows before the first event.
  void load(const JobInfo& job);

  /// The same object for all runs of a range. Throws if the run lacks a condition.
  const Conditions& forRun(std::uint32_t run) const;

 private:
  struct Offer {
    const ProvidedSlot* slot;
    std::uint32_t firstRun, lastRun;
    std::shared_ptr<const void> value = {};
  };
  struct Range {
    std::uint32_t firstRun;
    Conditions conditions = {};
    const std::type_info* missing = nullptr;
  };

  void addOffers(const Node& source);
  void fill(Range& range, const JobInfo& job);

  std::vector<Offer> offers_;
  std::vector<const ConditionSlot*> slots_;
  std::vector<Range> ranges_;
};

}  // namespace pixreco::detail
