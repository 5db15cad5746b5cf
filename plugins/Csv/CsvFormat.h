// A folder with NAME.csv for each table, and three files that docs/formats.md describes.
#pragma once

#include <strings.h>

#include <pixreco/framework/OutputFormat.h>

namespace pixreco::csv {

constexpr const char *eventsFile = "events.csv", *provenanceFile = "provenance.json", *stateFile = ".state";

/// A column's name in the header, where it must not be taken for the event's number.
inline std::string headerName(const ColumnInfo& column) {
  return std::string(column.name) + (strcasecmp(column.name, "event") == 0 ? "-column" : "");
}

std::string contentsOf(const std::filesystem::path& path);

std::unique_ptr<TableWriter> makeWriter(const std::filesystem::path& folder, const std::vector<StoredTable>& tables,
                                        const JobInfo& job);
std::unique_ptr<TableReader> makeReader(const std::filesystem::path& folder);

}  // namespace pixreco::csv
