// For those who add a file format. The framework sees to the order of events, provenance, rollover and merging.
#pragma once

#include <pixreco/framework/Module.h>

namespace pixreco {

/// Of the layout of all outputs. Every later release reads the files of every earlier one.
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
};

/// Writes one output, through OutputFile. If it is destroyed before close() has succeeded, nothing is left.
class TableWriter {
 public:
  virtual ~TableWriter() = default;
  virtual void write(const StoredEvent& event, std::span<const AnyTable> tables) = 0;
  virtual void close(const OutputMetadata& metadata) = 0;
};

/// Reads one output. Its errors name the file and the cause.
class TableReader {
 public:
  virtual ~TableReader() = default;
  /// Fastest when the events are taken in order.
  virtual void read(std::size_t event, std::size_t table, AnyTableBuilder rows) = 0;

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
