#include "Hdf5Reader.h"

#include <fmt/format.h>

#include <pixreco/io/InputFile.h>

#include "Attributes.h"
#include "Layout.h"

namespace pixreco::hdf5 {

Hdf5Reader::Hdf5Reader(const std::filesystem::path& path) : file_{path, InputFile(path).size()} {
  onFile(path, "cannot be opened as HDF5", [&] { file_.handle = openFile(path); });
  onFile(path, "this is no output of pixreco, or a damaged one", [&] {
    metadata.provenance = bytesOfAttribute(file_.handle, "provenance");
    if (metadata.provenance.empty()) throw std::runtime_error("it has no attribute 'provenance'");
  });
  tables = metadata.readProvenance(path);
  onFile(path, "the file is damaged", [&] {
    const Handle group = H5Gopen2(file_.handle, eventsGroup, H5P_DEFAULT);
    metadata.state = bytesOfAttribute(group, "state");
    openIds();
    for (const StoredTable& table : tables) openTable(table);
  });
  for (TableReaders& table : readers_) checkOffsets(table);
}

void Hdf5Reader::openIds() {
  const auto open = [&](const char* name, ColumnType type) {
    return ColumnReader(file_, fmt::format("{}/{}", eventsGroup, name), type);
  };
  ids_ = IdReaders{open("run", ColumnType::UInt32), open("luminosityBlock", ColumnType::UInt32),
                   open("event", ColumnType::UInt64), open("position", ColumnType::UInt64)};
  eventCount_ = ids_->run.rows();
  for (const ColumnReader* other : {&ids_->luminosityBlock, &ids_->event, &ids_->position}) {
    if (other->rows() != eventCount_) throw std::runtime_error("the lists of the events' ids differ in length");
  }
}

void Hdf5Reader::openTable(const StoredTable& table) {
  TableReaders readers{ColumnReader(file_, table.name() + '/' + offsetsName, ColumnType::Int64)};
  for (const ColumnInfo& column : table.info().columns)
    readers.columns.emplace_back(ColumnReader(file_, table.name() + '/' + dataSetName(column.name), column.type));
  readers_.push_back(std::move(readers));
}

/// Goes through all offsets at once, so that no event of a damaged file is taken for good.
void Hdf5Reader::checkOffsets(TableReaders& table) const {
  const auto fail = [&](const ColumnReader& list, const std::string& cause) {
    throw std::runtime_error(fmt::format("{}: the file is damaged: {}: {}", file_.path.string(), list.name(), cause));
  };
  ColumnReader& offsets = table.offsets;
  bool areGood = offsets.rows() == eventCount_ + 1 && offsets.at<std::int64_t>(0) == 0;
  std::int64_t last = 0;
  for (std::size_t event = 0; areGood && event < eventCount_; ++event) {
    const auto end = offsets.at<std::int64_t>(event + 1);
    areGood = end >= last;
    last = end;
  }
  if (!areGood) fail(offsets, fmt::format("expected {} numbers that rise from 0", eventCount_ + 1));

  for (const std::optional<ColumnReader>& column : table.columns) {
    if (column->rows() != static_cast<std::uint64_t>(last))
      fail(*column, fmt::format("it has {} values, but the offsets end at {}", column->rows(), last));
  }
}

StoredEvent Hdf5Reader::eventAt(std::size_t index) {
  const std::scoped_lock lock(mutex_);
  const EventId id{ids_->run.at<std::uint32_t>(index), ids_->luminosityBlock.at<std::uint32_t>(index),
                   ids_->event.at<std::uint64_t>(index)};
  return {id, ids_->position.at<std::uint64_t>(index)};
}

Hdf5Reader::RowRange Hdf5Reader::rangeOf(std::size_t event, std::size_t table) {
  constexpr std::uint64_t maxTableBytes = 4ULL << 30;
  const auto begin = readers_[table].offsets.at<std::uint64_t>(event);
  const auto end = readers_[table].offsets.at<std::uint64_t>(event + 1);
  const std::uint64_t count = end - begin;
  if (count > maxTableBytes / tables[table].info().rowBytes()) {
    throw std::runtime_error(fmt::format("{}: {} claims {} rows in one event; the limit is {} bytes",
                                         file_.path.string(), tables[table].name(), count, maxTableBytes));
  }
  return {begin, count};
}

std::uint64_t Hdf5Reader::rowsIn(std::size_t event, std::size_t table) {
  const std::scoped_lock lock(mutex_);
  return rangeOf(event, table).count;
}

void Hdf5Reader::read(std::size_t event, std::size_t table, AnyTableBuilder rows) {
  const std::scoped_lock lock(mutex_);
  const RowRange range = rangeOf(event, table);
  if (range.count == 0) return;
  rows.resize(range.count);
  std::vector<std::optional<ColumnReader>>& columns = readers_[table].columns;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (columns[i]) columns[i]->read(range.first, rows.bytes(i));
  }
}

void Hdf5Reader::skipColumn(std::size_t table, std::size_t column) {
  const std::scoped_lock lock(mutex_);
  readers_[table].columns[column].reset();
}

}  // namespace pixreco::hdf5
