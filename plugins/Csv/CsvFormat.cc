#include "CsvFormat.h"

namespace pixreco {

struct CsvFormat : OutputFormat {
  static constexpr const char* suffixes[] = {"/"};

  std::unique_ptr<TableWriter> create(const std::filesystem::path& path, const std::vector<StoredTable>& tables,
                                      const JobInfo& job) const override {
    return csv::makeWriter(path, tables, job);
  }
  std::unique_ptr<TableReader> open(const std::filesystem::path& path) const override { return csv::makeReader(path); }
  bool exists(const std::filesystem::path& path) const override {
    return std::filesystem::exists(path / csv::provenanceFile);
  }
};
PIXRECO_MODULE(CsvFormat, "A folder with a CSV file for each output table");

}  // namespace pixreco
