#include <pixreco/framework/OutputFile.h>

#include "Attributes.h"
#include "ColumnWriter.h"
#include "Hdf5Reader.h"
#include "Histograms.h"

namespace pixreco::hdf5 {
namespace {

/// Copies some pieces into their chunks, and stores the chunks that it completes.
class ChunkTask : public WriteTask {
 public:
  explicit ChunkTask(const std::filesystem::path& path) : path_(path) {}

  void encode() override {
    for (const Piece& piece : pieces) {
      const bool isComplete = piece.copy();
      if (!isComplete) continue;
      piece.chunk->column->encode(*piece.chunk);
      completed_.push_back(piece.chunk);
    }
  }

  void commit() override {
    if (completed_.empty()) return;
    onFile(path_, "cannot write", [&] {
      for (Chunk* chunk : completed_) chunk->column->write(*chunk);
    });
  }

  std::vector<Piece> pieces;

 private:
  const std::filesystem::path& path_;
  std::vector<Chunk*> completed_;
};

/// A group and its data sets.
struct GroupWriter {
  Handle group;
  std::deque<ColumnWriter> columns = {};  // A table's last one is its offsets.
  std::int64_t rows = 0;                  // in the events so far
};

class Hdf5Writer : public TableWriter {
 public:
  Hdf5Writer(const std::filesystem::path& path, const std::vector<StoredTable>& tables, const JobInfo& job,
             int compression)
      : path_(path), compression_(compression), output_(path, job) {
    onFile(path_, "cannot write", [&] {
      file_ = createFile(output_.temporaryPath());
      createEventsGroup();
      for (const StoredTable& table : tables) createTableGroup(table);
    });
  }

  void write(const StoredEvent& event, std::span<const AnyTable> tables) override {
    ChunkTask task(path_);
    appendIds(event, task);
    for (std::size_t table = 0; table < tables.size(); ++table) {
      appendRows(tables_[table], tables[table], task);
      appendOffset(tables_[table], tables[table].rows(), task);
    }
    task.encode();
    task.commit();
  }

  std::unique_ptr<WriteTask> prepareWrite(const EventBlock& block) override {
    auto task = std::make_unique<ChunkTask>(path_);
    for (const StoredEvent& event : block.events()) appendIds(event, *task);
    for (std::size_t table = 0; table < tables_.size(); ++table) {
      appendRows(tables_[table], block.rows(table), *task);
      for (std::size_t event = 0; event < block.events().size(); ++event)
        appendOffset(tables_[table], block.rows(table, event).rows(), *task);
    }
    return task;
  }

  void close(const OutputMetadata& metadata) override {
    onFile(path_, "cannot write", [&] {
      setFixedText(file_, "format", formatName);
      setAttribute(file_, "formatVersion", H5T_NATIVE_INT, &outputFormatVersion);
      setAttribute(file_, "complete", typeOf(ColumnType::Bool), &metadata.complete);
      setFixedText(file_, "provenance", metadata.provenance);
      if (!metadata.state.empty()) setBytes(events_.group, "state", metadata.state);
      closeGroup(events_);
      for (GroupWriter& table : tables_) closeGroup(table);
      writeHistograms(file_, metadata.histograms);
      checked(H5Fflush(file_, H5F_SCOPE_GLOBAL));
      file_.close();
    });
    output_.commit();
  }

 private:
  ColumnWriter& addColumn(GroupWriter& writer, StoredTable::Column column) {
    return writer.columns.emplace_back(writer.group, std::move(column), compression_, pool_);
  }

  void createEventsGroup() {
    events_.group = createGroup(file_, eventsGroup);
    addColumn(events_, {"run", ColumnType::UInt32, "", "Run"});
    addColumn(events_, {"luminosityBlock", ColumnType::UInt32, "", "Luminosity block"});
    addColumn(events_, {"event", ColumnType::UInt64, "", "Event number"});
    addColumn(events_, {"position", ColumnType::UInt64, "", "Events before it in the job"});
  }

  void appendIds(const StoredEvent& event, ChunkTask& task) {
    events_.columns[0].appendValue(event.id.run, task.pieces);
    events_.columns[1].appendValue(event.id.luminosityBlock, task.pieces);
    events_.columns[2].appendValue(event.id.event, task.pieces);
    events_.columns[3].appendValue(event.position, task.pieces);
  }

  void createTableGroup(const StoredTable& table) {
    GroupWriter& writer = tables_.emplace_back();
    writer.group = createGroup(file_, table.name());
    for (const ColumnInfo& column : table.info().columns)
      addColumn(writer, {dataSetName(column.name), column.type, column.unit, column.meaning});
    ColumnWriter& offsets =
        addColumn(writer, {offsetsName, ColumnType::Int64, "", "Where each event's rows begin, and then their number"});
    std::vector<Piece> none;  // One value cannot fill a chunk.
    offsets.appendValue(std::int64_t{0}, none);
  }

  static void appendRows(GroupWriter& writer, const AnyTable& rows, ChunkTask& task) {
    for (std::size_t i = 0; i < rows.info().columns.size(); ++i) writer.columns[i].append(rows.bytes(i), task.pieces);
  }

  static void appendOffset(GroupWriter& writer, std::uint32_t rowsOfEvent, ChunkTask& task) {
    writer.rows += rowsOfEvent;
    writer.columns.back().appendValue(writer.rows, task.pieces);
  }

  static void closeGroup(GroupWriter& writer) {
    for (ColumnWriter& column : writer.columns) column.close();
    writer.group.close();
  }

  std::filesystem::path path_;
  int compression_;
  OutputFile output_;
  ChunkPool pool_;
  Handle file_;
  GroupWriter events_;
  std::deque<GroupWriter> tables_;
};

}  // namespace

struct Hdf5Format : OutputFormat {
  static constexpr const char* suffixes[] = {".h5", ".hdf5"};

  Parameter<int> compression{this, "compression", 0, "Level of deflate compression; 0 for none", between(0, 9)};

  std::unique_ptr<TableWriter> create(const std::filesystem::path& path, const std::vector<StoredTable>& tables,
                                      const JobInfo& job) const override {
    return std::make_unique<Hdf5Writer>(path, tables, job, *compression);
  }
  std::unique_ptr<TableReader> open(const std::filesystem::path& path) const override {
    return std::make_unique<Hdf5Reader>(path);
  }
};
PIXRECO_MODULE(Hdf5Format, "An HDF5 file with a group for each output table and a data set for each column");

}  // namespace pixreco::hdf5
