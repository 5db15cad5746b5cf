// A folder with NAME.csv for each table, and three files that docs/formats.md describes.
#pragma once

#include <pixreco/framework/OutputFormat.h>

namespace pixreco::csv {

constexpr const char *eventsFile = "events.csv", *provenanceFile = "provenance.json", *stateFile = ".state";

std::unique_ptr<TableWriter> makeWriter(const std::filesystem::path& folder, const std::vector<StoredTable>& tables,
                                        const JobInfo& job);
std::unique_ptr<TableReader> makeReader(const std::filesystem::path& folder);

}  // namespace pixreco::csv
