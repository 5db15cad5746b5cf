// For those who add a file format. The framework sees to the order of events, provenance, rollover and merging.
#pragma once

#include <pixreco/framework/HistogramData.h>
#include <pixreco/framework/Module.h>

namespace pixreco {

/// The version of the layout of all outputs. Every later release reads the files of every earlier one.
constexpr int outputFormatVersion = 1;

struct StoredEvent {
  EventId id;
  std::uint64_t position = 0;  ///< as Event::position
};

/// The name and columns of a table in an output.
class StoredTable {
 public:
  struct Column {
    std::string name;
    ColumnType type;
    std::string unit = {}, meaning = {};
  };

  StoredTable(std::string name, std::string typeName, std::vector<Column> columns);

  const std::string& name() const;
  const TableInfo& info() const;

  /// The same table with only these columns, in rising order. They keep their places, so the result describes the rows
  /// of the full table.
  StoredTable withColumns(std::span<const std::uint32_t> columns) const;

 private:
  struct Contents;
  std::shared_ptr<const Contents> contents_;
};

/// What an output holds beside its events.
struct OutputMetadata {
  /// For a reader: sets `complete` from the provenance, and gives the tables that it lists. Throws, naming the file,
  /// if it is damaged or of a later format version.
  std::vector<StoredTable> readProvenance(const std::filesystem::path& file);

  std::string provenance;  ///< JSON
  std::string state;       ///< what the analysers have added up, as bytes
  bool complete = true;    ///< as in the provenance, to be stored where people see it
  /// For a writer to show, if it likes. They are also in `state`, so a reader leaves this empty.
  std::vector<HistogramData> histograms = {};
};

/// A copy of the tables of some events that follow one another in an output.
class EventBlock {
 public:
  explicit EventBlock(const std::vector<StoredTable>& tables);

  const std::vector<StoredTable>& tables() const { return tables_; }
  const std::vector<StoredEvent>& events() const { return events_; }

  /// A table's rows in all the events, one event after the other.
  AnyTable rows(std::size_t table) const;
  AnyTable rows(std::size_t table, std::size_t event) const;
  /// Where each event begins in rows(table), and where the last one ends.
  std::span<const std::uint32_t> offsets(std::size_t table) const {
    return {offsets_[table].data(), events_.size() + 1};
  }
  /// All tables of one event, as TableWriter::write takes them.
  std::vector<AnyTable> tablesOf(std::size_t event) const;

  /// Copies an event to the end.
  void add(const StoredEvent& event, std::span<const AnyTable> tables);
  /// A table's rows in several events, with the row at which each event begins, from 0 on, and then their number.
  struct JoinedTable {
    AnyTable rows;
    std::span<const std::uint32_t> offsets;
  };
  /// Copies several events to the end, which is faster than one by one if they are small.
  void add(std::span<const StoredEvent> events, std::span<const JoinedTable> tables);
  /// Drops all but the first `count` events. The memory is kept, to be used again.
  void keepFirst(std::size_t count);

  std::size_t usedBytes() const;
  std::size_t allocatedBytes() const;

 private:
  void addRows(std::size_t table, const JoinedTable& added);

  std::vector<StoredTable> tables_;
  std::vector<StoredEvent> events_;
  std::vector<detail::HostStorage> storage_;         // by table
  std::vector<std::vector<std::uint32_t>> offsets_;  // by table: where each event's rows begin, and then their number
};

/// The writing of one EventBlock, in two steps, so that the slow one can run on many threads.
class WriteTask {
 public:
  virtual ~WriteTask() = default;
  /// Formats, compresses or checksums the events. Many tasks do this at the same time, in any order.
  virtual void encode() {}
  /// Puts the result into the file. Tasks do this one at a time, in the order in which they were made.
  virtual void commit() = 0;
};

/// Writes one output, through OutputFile. If it is destroyed before close() has succeeded, nothing is left.
class TableWriter {
 public:
  virtual ~TableWriter() = default;

  /// This and close() are called only when all tasks are committed.
  virtual void write(const StoredEvent& event, std::span<const AnyTable> tables) = 0;
  virtual void close(const OutputMetadata& metadata) = 0;

  /// A writer overrides this to work on many threads; the default task calls write() for each event. It is called for
  /// one block at a time, in order, while earlier tasks may still run. It must be quick. The block outlives the task.
  virtual std::unique_ptr<WriteTask> prepareWrite(const EventBlock& block);
};

/// Reads one output. Its errors name the file and the cause.
class TableReader {
 public:
  virtual ~TableReader() = default;

  /// Fastest when the events are taken in order.
  virtual void read(std::size_t event, std::size_t table, AnyTableBuilder rows) = 0;

  /// A reader either fills `events`, or overrides these two so that its memory does not grow with the file.
  virtual std::size_t countEvents() const { return events.size(); }
  virtual StoredEvent eventAt(std::size_t index) { return events.at(index); }

  /// Says that a column is not wanted, so read() may leave its values undefined.
  virtual void skipColumn(std::size_t /*table*/, std::size_t /*column*/) {}

  OutputMetadata metadata;  ///< without provenance for plain CSV files
  std::vector<StoredTable> tables;
  std::vector<StoredEvent> events;
};

/// It declares `static constexpr const char* suffixes[]`, and is chosen for a path that ends in one of them. Its
/// parameters are keys under `outputs`.
class OutputFormat : public Module {
 public:
  static constexpr detail::Kind moduleKind = detail::Kind::Format;

  virtual std::unique_ptr<TableWriter> create(const std::filesystem::path& path, const std::vector<StoredTable>& tables,
                                              const JobInfo& job) const = 0;
  virtual std::unique_ptr<TableReader> open(const std::filesystem::path& path) const = 0;

  /// The files that make up an output. The last is the one that gets its name last.
  virtual std::vector<std::filesystem::path> files(const std::filesystem::path& path,
                                                   const std::vector<StoredTable>& /*tables*/) const {
    return {path};
  }
};

}  // namespace pixreco
