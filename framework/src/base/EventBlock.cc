#include <algorithm>
#include <stdexcept>

#include <pixreco/framework/OutputFormat.h>

namespace pixreco {
namespace {

/// The task of a writer that knows only write().
class WriteEachEvent : public WriteTask {
 public:
  WriteEachEvent(TableWriter& writer, const EventBlock& block) : writer_(writer), block_(block) {}

  void commit() override {
    for (std::size_t event = 0; event < block_.events().size(); ++event)
      writer_.write(block_.events()[event], block_.tablesOf(event));
  }

 private:
  TableWriter& writer_;
  const EventBlock& block_;
};

/// A table of picked columns has gaps where the others were, which a copy does not need.
StoredTable withoutGaps(const StoredTable& table) {
  std::vector<StoredTable::Column> columns;
  for (const ColumnInfo& column : table.info().columns)
    columns.push_back({column.name, column.type, column.unit, column.meaning});
  return {table.name(), table.info().name, std::move(columns)};
}

}  // namespace

std::unique_ptr<WriteTask> TableWriter::prepareWrite(const EventBlock& block) {
  return std::make_unique<WriteEachEvent>(*this, block);
}

EventBlock::EventBlock(const std::vector<StoredTable>& tables) {
  for (const StoredTable& table : tables) {
    tables_.push_back(withoutGaps(table));
    storage_.emplace_back(tables_.back().info());
    offsets_.emplace_back().push_back(0);
  }
}

AnyTable EventBlock::rows(std::size_t table) const {
  const std::uint32_t count = offsets_[table][events_.size()];
  return {storage_[table].info(), storage_[table].open().slice(0, count)};
}

AnyTable EventBlock::rows(std::size_t table, std::size_t event) const {
  const std::uint32_t begin = offsets_[table][event];
  const std::uint32_t end = offsets_[table][event + 1];
  return {storage_[table].info(), storage_[table].open().slice(begin, end - begin)};
}

std::vector<AnyTable> EventBlock::tablesOf(std::size_t event) const {
  std::vector<AnyTable> tables;
  tables.reserve(tables_.size());
  for (std::size_t table = 0; table < tables_.size(); ++table) tables.push_back(rows(table, event));
  return tables;
}

void EventBlock::add(const StoredEvent& event, std::span<const AnyTable> tables) {
  for (std::size_t table = 0; table < storage_.size(); ++table) {
    const std::uint32_t offsets[] = {0, tables[table].rows()};
    addRows(table, {tables[table], offsets});
  }
  events_.push_back(event);
}

void EventBlock::add(std::span<const StoredEvent> events, std::span<const JoinedTable> tables) {
  const auto coversEvents = [&](const JoinedTable& table) {
    return table.offsets.size() == events.size() + 1 && table.offsets.front() == 0 &&
           table.offsets.back() == table.rows.rows();
  };
  if (!std::ranges::all_of(tables, coversEvents))
    throw std::invalid_argument("a table's offsets do not fit its events");

  for (std::size_t table = 0; table < storage_.size(); ++table) addRows(table, tables[table]);
  events_.insert(events_.end(), events.begin(), events.end());
}

/// The rows count only once their events have been added, so the block stays whole if memory runs out before that.
void EventBlock::addRows(std::size_t table, const JoinedTable& added) {
  std::vector<std::uint32_t>& offsets = offsets_[table];
  const std::size_t firstEvent = events_.size();
  const std::uint32_t firstRow = offsets[firstEvent];
  const std::uint32_t count = added.rows.rows();

  const detail::Extent target = storage_[table].resize(std::size_t{firstRow} + count).slice(firstRow, count);
  const std::span<const ColumnInfo> columns = storage_[table].info().columns;
  for (std::size_t i = 0; i < columns.size(); ++i)
    std::ranges::copy(added.rows.bytes(i), target.column(columns[i].before, columns[i].width));

  offsets.resize(firstEvent + added.offsets.size());
  for (std::size_t i = 0; i < added.offsets.size(); ++i) offsets[firstEvent + i] = firstRow + added.offsets[i];
}

void EventBlock::keepFirst(std::size_t count) { events_.resize(std::min(count, events_.size())); }

std::size_t EventBlock::usedBytes() const {
  std::size_t bytes = events_.size() * sizeof(StoredEvent);
  for (std::size_t table = 0; table < storage_.size(); ++table)
    bytes += offsets_[table][events_.size()] * storage_[table].info().rowBytes();
  return bytes;
}

std::size_t EventBlock::allocatedBytes() const {
  std::size_t bytes = events_.capacity() * sizeof(StoredEvent);
  for (const detail::HostStorage& storage : storage_) bytes += storage.open().capacity * storage.info().rowBytes();
  return bytes;
}

}  // namespace pixreco
