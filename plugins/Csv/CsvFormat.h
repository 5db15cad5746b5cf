// A folder with NAME.csv for each table, and a few more files that docs/results.md describes.
#pragma once

#include <strings.h>

#include <pixreco/framework/OutputFormat.h>

namespace pixreco::csv {

constexpr const char* eventsFile = "events.csv";
constexpr const char* histogramsFile = "histograms.cells.csv";  // No table has a dot in its name.
constexpr const char* provenanceFile = "provenance.json";
constexpr const char* stateFile = ".state";

inline std::filesystem::path pathOf(const std::filesystem::path& folder, const StoredTable& table) {
  return folder / (table.name() + ".csv");
}

/// A column's name in the header, where it must not be taken for the event's number.
inline std::string headerName(const ColumnInfo& column) {
  const std::string name = column.name;
  return strcasecmp(column.name, "event") == 0 ? name + "-column" : name;
}

/// The column of events.csv that has each event's number of rows in a table.
inline std::string rowCountName(const StoredTable& table) { return "rows." + table.name(); }

std::string contentsOf(const std::filesystem::path& path);

std::unique_ptr<TableWriter> makeWriter(const std::filesystem::path& folder, const std::vector<StoredTable>& tables,
                                        const JobInfo& job);
std::unique_ptr<TableReader> makeReader(const std::filesystem::path& folder);

}  // namespace pixreco::csv
