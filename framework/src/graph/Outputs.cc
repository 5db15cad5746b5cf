#include "Outputs.h"

namespace pixreco::detail {

void Outputs::add(const std::string& name, const Port& output) {
  std::vector<StoredTable::Column> columns;
  for (const ColumnInfo& column : output.table->columns)
    columns.push_back({column.name, column.type, column.unit, column.meaning});
  if (output.type != nullptr && output.table->isNumber()) {
    columns[0].name = output.name;
    columns[0].meaning = output.help;
  }
  const StoredTable& table = tables_.emplace_back(name, output.table->name, std::move(columns));
  inputs_.emplace_back(this, table.name().c_str(), "A table to store");
  declarationsOf(*this).inputs.back()->product = output.product;
}

std::vector<AnyTable> Outputs::tablesOf(const Event& event) const {
  std::vector<AnyTable> rows;
  rows.reserve(tables_.size());
  for (std::size_t i = 0; i < tables_.size(); ++i) rows.emplace_back(tables_[i].info(), extentOf(event[inputs_[i]]));
  return rows;
}

void Outputs::write(const Event& event) { sink(event, tablesOf(event)); }

void Outputs::copy(const Event& event, WriteQueue::Blocks& batch) const {
  queue->copy(batch, {event.id(), event.position()}, tablesOf(event));
}

}  // namespace pixreco::detail
