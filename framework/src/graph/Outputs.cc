#include "Outputs.h"

namespace pixreco::detail {

StoredTable storedTableOf(const std::string& name, const Port& output) {
  std::vector<StoredTable::Column> columns;
  for (const ColumnInfo& column : output.table->columns)
    columns.push_back({column.name, column.type, column.unit, column.meaning});
  // A number's only column is named after the module's output.
  if (output.type != nullptr && output.table->isNumber()) {
    columns[0].name = output.name;
    columns[0].meaning = output.help;
  }
  return {name, output.table->name, std::move(columns)};
}

Module& Outputs::storeAt(std::string path, const ModuleType& format) {
  path_ = std::move(path);
  nodeType_.name = format.name;
  format_.emplace(label(), format, settings_, format.create());
  return *format_->module;
}

void Outputs::add(const std::string& name, const std::string& productName, const Port& output,
                  std::vector<std::uint32_t> columns) {
  const StoredTable whole = storedTableOf(name, output);
  tables_.push_back(columns.empty() ? whole : whole.withColumns(columns));
  productNames_.push_back(productName);

  inputs_.emplace_back(this, tables_.back().name().c_str(), "A table to store");
  Port& input = *declarationsOf(*this).inputs.back();
  input.product = output.product;
  input.columns = std::move(columns);
}

std::vector<AnyTable> Outputs::tablesOf(const Event& event) const {
  std::vector<AnyTable> rows;
  rows.reserve(tables_.size());
  for (std::size_t i = 0; i < tables_.size(); ++i) rows.emplace_back(tables_[i].info(), extentOf(event[inputs_[i]]));
  return rows;
}

void Outputs::write(const Event& event) { sink(event, tablesOf(event)); }

void Outputs::copy(const Event& event, WriteQueue::Blocks& batch) const {
  if (event.position() < firstPosition) return;
  queue->blockWithRoom(batch).add({event.id(), event.position()}, tablesOf(event));
}

bool Outputs::copyAll(const SmallEvents& events, WriteQueue::Blocks& batch) const {
  if (events[0].position() < firstPosition) return false;
  std::vector<EventBlock::JoinedTable> tables;
  std::size_t bytes = 0;
  for (std::size_t i = 0; i < tables_.size(); ++i) {
    const std::optional<SmallEvents::Joined> joined = events.join(inputs_[i]);
    if (!joined) return false;
    tables.push_back({AnyTable(tables_[i].info(), joined->all), joined->offsets});
    bytes += joined->all.rows * tables_[i].info().rowBytes();
  }
  if (bytes > WriteQueue::fullBlockBytes) return false;

  std::vector<StoredEvent> ids(events.size());
  for (std::uint32_t event = 0; event < ids.size(); ++event)
    ids[event] = {events[event].id(), events[event].position()};
  queue->blockWithRoom(batch).add(ids, tables);
  return true;
}

}  // namespace pixreco::detail
