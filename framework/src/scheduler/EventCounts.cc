#include "EventCounts.h"

#include <map>
#include <string_view>

namespace pixreco::detail {
namespace {

/// Counts how often each value occurs in a product's tallied column.
void tally(const BatchData& data, const Product& product, std::span<const std::uint32_t> events,
           std::map<std::int64_t, std::uint64_t>& counts) {
  const std::span<const ColumnInfo> columns = product.table()->columns;
  const auto column = std::ranges::find(columns, std::string_view(product.port->tally.column), &ColumnInfo::name);
  const auto countValues = [&](const AnyTable& table) {
    table.visit(column - columns.begin(), [&](auto values) {
      for (const auto value : values) ++counts[static_cast<std::int64_t>(value)];
    });
  };

  const std::optional<AnyTable> joined = data.joinedTable(product.port->product);
  if (joined && events.size() == data.events()) {
    countValues(*joined);
  } else {
    for (const std::uint32_t event : events) countValues(data.table(product.port->product, event));
  }
}

}  // namespace

void EventCounts::add(const InputBatch& input, const BatchData& data, std::span<const std::uint32_t> events) {
  if (heldBack_.empty() || heldBack_.back().ticket != input.ticket) {
    heldBack_.push_back({input.ticket, input.position, std::vector<std::uint64_t>(rows_.size())});
  }
  HeldBack& batch = heldBack_.back();
  batch.events += events.size();
  events_ += events.size();
  for (std::uint32_t index = 0; index < rows_.size(); ++index) {
    const std::uint64_t rows = data.countRows(index, events);
    batch.rows[index] += rows;
    const Product& product = graph_.products()[index];
    if (product.port->tally.column != nullptr && rows > 0) tally(data, product, events, batch.tallies[product.name]);
  }
}

void EventCounts::settle(std::uint64_t firstUnfinishedTicket, const Failure& failure, Totals& totals) {
  while (!heldBack_.empty() && heldBack_.front().ticket < firstUnfinishedTicket) {
    const HeldBack& batch = heldBack_.front();
    if (failure.isBeforeFailure(batch.position)) {
      accept(batch, totals);
    } else {
      events_ -= batch.events;
    }
    heldBack_.pop_front();
  }
}

void EventCounts::accept(const HeldBack& batch, Totals& totals) {
  for (std::size_t product = 0; product < rows_.size(); ++product) rows_[product] += batch.rows[product];
  for (const auto& [product, counts] : batch.tallies) {
    for (const auto& [value, rows] : counts) totals.tallies[product][value] += rows;
  }
}

}  // namespace pixreco::detail
