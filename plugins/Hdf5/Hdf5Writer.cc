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
    for (const Piece& piece : pieces_) {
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

  /// The values must last as long as the task.
  void append(ColumnWriter& column, std::span<const std::byte> values) { column.append(values, pieces_); }

  /// Appends values that the task keeps itself.
  template <class T>
  void appendOwn(ColumnWriter& column, std::vector<T> values) {
    const auto kept = std::make_shared<const std::vector<T>>(std::move(values));
    ownValues_.push_back(kept);
    append(column, std::as_bytes(std::span(*kept)));
  }

 private:
  const std::filesystem::path& path_;
  std::vector<std::shared_ptr<const void>> ownValues_;
  std::vector<Piece> pieces_;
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
    appendIds({&event, 1}, task);
    for (std::size_t table = 0; table < tables.size(); ++table) {
      const std::uint32_t offsets[] = {0, tables[table].rows()};
      appendRows(tables_[table], tables[table], offsets, task);
    }
    task.encode();
    task.commit();
  }

  std::unique_ptr<WriteTask> prepareWrite(const EventBlock& block) override {
    auto task = std::make_unique<ChunkTask>(path_);
    appendIds(block.events(), *task);
    for (std::size_t table = 0; table < tables_.size(); ++table)
      appendRows(tables_[table], block.rows(table), block.offsets(table), *task);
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

  void appendIds(std::span<const StoredEvent> events, ChunkTask& task) {
    std::vector<std::uint32_t> runs(events.size()), luminosityBlocks(events.size());
    std::vector<std::uint64_t> numbers(events.size()), positions(events.size());
    for (std::size_t i = 0; i < events.size(); ++i) {
      runs[i] = events[i].id.run;
      luminosityBlocks[i] = events[i].id.luminosityBlock;
      numbers[i] = events[i].id.event;
      positions[i] = events[i].position;
    }
    task.appendOwn(events_.columns[0], std::move(runs));
    task.appendOwn(events_.columns[1], std::move(luminosityBlocks));
    task.appendOwn(events_.columns[2], std::move(numbers));
    task.appendOwn(events_.columns[3], std::move(positions));
  }

  void createTableGroup(const StoredTable& table) {
    GroupWriter& writer = tables_.emplace_back();
    writer.group = createGroup(file_, table.name());
    for (const ColumnInfo& column : table.info().columns)
      addColumn(writer, {dataSetName(column.name), column.type, column.unit, column.meaning});
    ColumnWriter& offsets =
        addColumn(writer, {offsetsName, ColumnType::Int64, "", "Where each event's rows begin, and then their number"});
    ChunkTask task(path_);
    task.appendOwn(offsets, std::vector<std::int64_t>{0});
    task.encode();  // One value cannot fill a chunk, so there is nothing to commit.
  }

  /// `offsets` say where each event begins in `rows`, and where the last one ends.
  static void appendRows(GroupWriter& writer, const AnyTable& rows, std::span<const std::uint32_t> offsets,
                         ChunkTask& task) {
    for (std::size_t i = 0; i < rows.info().columns.size(); ++i) task.append(writer.columns[i], rows.bytes(i));

    std::vector<std::int64_t> ends(offsets.size() - 1);
    for (std::size_t event = 0; event < ends.size(); ++event) ends[event] = writer.rows + offsets[event + 1];
    task.appendOwn(writer.columns.back(), std::move(ends));
    writer.rows += rows.rows();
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
