#pragma once

#include <atomic>
#include <deque>

#include "base/Failure.h"
#include "batch/BatchData.h"
#include "graph/Totals.h"

namespace pixreco::detail {

/// What one stream counts of the events that have gone through: how many they are, their rows, and the tallies.
///
/// Streams overtake each other, so an earlier event may still fail after a batch is done. The batch is then not stored,
/// and should not count. Its counts are therefore held back until all earlier batches have ended.
class EventCounts {
 public:
  explicit EventCounts(const Graph& graph) : graph_(graph), rows_(graph.products().size()) {}

  /// `events` are indices in `data`, whose events come from `input`.
  void add(const InputBatch& input, const BatchData& data, std::span<const std::uint32_t> events);

  /// Decides on the batches before this ticket, which have all ended. Their tallies are added to `totals`.
  void settle(std::uint64_t firstUnfinishedTicket, const Failure& failure, Totals& totals);

  /// Any thread may ask. It includes the events that are held back.
  std::uint64_t events() const { return events_; }
  void restartEvents() { events_ = 0; }
  /// For each product.
  const std::vector<std::uint64_t>& rows() const { return rows_; }

 private:
  struct HeldBack {
    std::uint64_t ticket;
    std::uint64_t position;
    std::vector<std::uint64_t> rows;
    std::uint64_t events = 0;
    decltype(Totals::tallies) tallies = {};
  };

  void accept(const HeldBack& batch, Totals& totals);

  const Graph& graph_;
  std::deque<HeldBack> heldBack_;
  std::atomic<std::uint64_t> events_ = 0;
  std::vector<std::uint64_t> rows_;
};

}  // namespace pixreco::detail
