// One entry for each event, with names as in NanoAOD: run, luminosityBlock and event, and for each table nNAME and
// NAME_COLUMN.
#pragma once

#include <pixreco/framework/OutputFormat.h>

class TFile;

namespace pixreco::root {

constexpr const char* treeName = "Events";

/// ROOT holds a cluster of events in memory while it writes or reads them, so we limit its size before compression.
constexpr std::size_t clusterBytes = 16 << 20;

inline std::string countName(const StoredTable& table) { return 'n' + table.name(); }
inline std::string branchName(const StoredTable& table, const ColumnInfo& column) {
  return table.name() + '_' + column.name;
}

inline std::string titleOf(const ColumnInfo& column) {
  const std::string meaning = column.meaning;
  const std::string unit = column.unit;
  return unit.empty() ? meaning : meaning + " [" + unit + ']';
}

/// Writes the events' part of a file, as a TTree or an RNTuple.
class EventWriter {
 public:
  virtual ~EventWriter() = default;
  virtual void write(const StoredEvent& event, std::span<const AnyTable> tables) = 0;
  virtual void close() = 0;
};

class EventReader {
 public:
  virtual ~EventReader() = default;
  virtual std::size_t countEvents() const = 0;
  virtual StoredEvent eventAt(std::size_t index) = 0;
  virtual void read(std::size_t event, std::size_t table, AnyTableBuilder rows) = 0;
};

std::unique_ptr<EventWriter> makeTreeWriter(TFile& file, const std::vector<StoredTable>& tables);
std::unique_ptr<EventReader> makeTreeReader(TFile& file, const std::vector<StoredTable>& tables);
std::unique_ptr<EventWriter> makeNTupleWriter(TFile& file, const std::vector<StoredTable>& tables);
std::unique_ptr<EventReader> makeNTupleReader(TFile& file, const std::vector<StoredTable>& tables);

/// Writes a TH1D, a TH2D or a TProfile for each, for people to read. We read them from the analysers' state instead.
void writeHistograms(TFile& file, const std::vector<HistogramData>& histograms);

}  // namespace pixreco::root
