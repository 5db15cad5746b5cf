#include "CsvFormat.h"

namespace pixreco {

struct CsvFormat : OutputFormat {
  static constexpr const char* suffixes[] = {"/"};

  std::unique_ptr<TableWriter> create(const std::filesystem::path& path, const std::vector<StoredTable>& tables,
                                      const JobInfo& job) const override {
    return csv::makeWriter(path, tables, job);
  }
  std::unique_ptr<TableReader> open(const std::filesystem::path& path) const override { return csv::makeReader(path); }
  std::vector<std::filesystem::path> files(const std::filesystem::path& path,
                                           const std::vector<StoredTable>& tables) const override {
    std::vector<std::filesystem::path> all;
    for (const StoredTable& table : tables) all.push_back(csv::pathOf(path, table));
    for (const char* name : {csv::eventsFile, csv::histogramsFile, csv::stateFile, csv::provenanceFile})
      all.push_back(path / name);
    return all;
  }
};
PIXRECO_MODULE(CsvFormat, "A folder with a CSV file for each output table");

}  // namespace pixreco
