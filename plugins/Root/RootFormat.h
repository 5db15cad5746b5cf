// One entry an event, with names as in NanoAOD: run, luminosityBlock, event, and for each table nNAME and NAME_COLUMN.
#pragma once

#include <pixreco/framework/OutputFormat.h>

class TFile;

namespace pixreco::root {

constexpr const char* treeName = "Events";

inline std::string countName(const StoredTable& table) { return 'n' + table.name(); }
inline std::string branchName(const StoredTable& table, const ColumnInfo& column) {
  return table.name() + '_' + column.name;
}

inline std::string titleOf(const ColumnInfo& column) {
  return *column.unit == '\0' ? column.meaning : std::string(column.meaning) + " [" + column.unit + ']';
}

/// The events' part of a file, as a TTree or an RNTuple.
class EventWriter {
 public:
  virtual ~EventWriter() = default;
  virtual void write(const StoredEvent& event, std::span<const AnyTable> tables) = 0;
  virtual void close() = 0;
};

class EventReader {
 public:
  virtual ~EventReader() = default;
  virtual std::vector<StoredEvent> events() = 0;
  virtual void read(std::size_t event, std::size_t table, AnyTableBuilder rows) = 0;
};

std::unique_ptr<EventWriter> makeTreeWriter(TFile& file, const std::vector<StoredTable>& tables);
std::unique_ptr<EventReader> makeTreeReader(TFile& file, const std::vector<StoredTable>& tables);
std::unique_ptr<EventWriter> makeNTupleWriter(TFile& file, const std::vector<StoredTable>& tables);
std::unique_ptr<EventReader> makeNTupleReader(TFile& file, const std::vector<StoredTable>& tables);

}  // namespace pixreco::root
