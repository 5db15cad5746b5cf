#pragma once

#include <map>

#include "Graph.h"

namespace pixreco::detail {

/// The conditions of every range of runs. A new range begins wherever an entry under `conditions` begins or ends.
class ConditionsStore {
 public:
  /// Checks that every condition that a module needs has a source, and only one for any run.
  explicit ConditionsStore(const Graph& graph);

  /// Reads and derives them all, so that a bad file shows before the first event.
  void load(const JobInfo& job);

  /// The same object for all runs of a range. Throws if the run lacks a condition that is not optional.
  const Conditions& forRun(std::uint32_t run) const;

  /// A condition that an entry provides and some module uses.
  struct Loaded {
    const std::type_info* type;
    std::uint32_t firstRun;
    std::uint32_t lastRun;
    const void* value;
  };
  std::vector<Loaded> loaded() const;

 private:
  /// One type of condition, as one entry provides it.
  struct Offer {
    const ProvidedSlot* slot;
    std::uint32_t firstRun;
    std::uint32_t lastRun;
    std::shared_ptr<const void> value = {};  // null until it is needed
  };

  /// All offers of one type. Their runs do not overlap.
  struct Offers {
    /// The earliest offer for any of these runs, or null.
    Offer* find(std::uint32_t firstRun, std::uint32_t lastRun);

    const std::type_info* type;
    std::map<std::uint32_t, Offer> byLastRun = {};
  };

  struct Range {
    std::uint32_t firstRun;
    Conditions conditions = {};
    const std::type_info* missing = nullptr;  // If it is set, these runs cannot be processed.
  };

  Offers* findOffers(const std::type_info& type);
  Offer* findOffer(const ConditionSlot& slot, std::uint32_t run);
  void addOffers(const Node& source);
  void fill(Range& range, const JobInfo& job);
  std::shared_ptr<const void> makeValue(const ConditionSlot& slot, const Range& range, const JobInfo& job);

  std::vector<Offers> offers_;
  std::vector<const ConditionSlot*> slots_;
  std::vector<Range> ranges_;
};

}  // namespace pixreco::detail
