#include "EventCounts.h"

#include <map>
#include <string_view>

namespace pixreco::detail {
namespace {

void tally(const AnyTable& table, std::string_view columnName, std::map<std::int64_t, std::uint64_t>& counts) {
  const auto columns = table.info().columns;
  const auto column = std::ranges::find(columns, columnName, &ColumnInfo::name);
  table.visit(column - columns.begin(), [&](auto values) {
    for (const auto value : values) ++counts[static_cast<std::int64_t>(value)];
  });
}

}  // namespace

void EventCounts::add(const InputBatch& input, const BatchData& data, std::uint32_t event) {
  if (heldBack_.empty() || heldBack_.back().ticket != input.ticket) {
    heldBack_.push_back({input.ticket, input.position, std::vector<std::uint64_t>(rows_.size())});
  }
  HeldBack& batch = heldBack_.back();
  ++batch.events;
  ++events_;
  for (std::uint32_t index = 0; index < rows_.size(); ++index) {
    const std::uint32_t rows = data.countRows(index, event);
    batch.rows[index] += rows;
    const Product& product = graph_.products()[index];
    const char* tallied = product.port->tally.column;
    if (tallied != nullptr && rows > 0) tally(data.table(index, event), tallied, batch.tallies[product.name]);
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
