#include <fmt/compile.h>
#include <fmt/format.h>

#include <pixreco/framework/OutputFile.h>

#include "CsvFormat.h"

namespace pixreco::csv {
namespace {

namespace fs = std::filesystem;

/// Takes a folder that did not exist away again, if nothing has been left in it.
class NewFolder {
 public:
  explicit NewFolder(const fs::path& path) : path_(fs::exists(path) ? fs::path() : path) {}
  NewFolder(const NewFolder&) = delete;
  NewFolder& operator=(const NewFolder&) = delete;
  ~NewFolder() {
    std::error_code notEmpty;
    fs::remove(path_, notEmpty);
  }

 private:
  fs::path path_;
};

/// The files of an earlier output's tables, which would otherwise pass for part of the one that replaces it.
std::vector<fs::path> earlierTables(const fs::path& folder, const JobInfo& job) {
  std::vector<fs::path> files;
  try {
    for (const StoredTable& table : OutputMetadata{contentsOf(folder / provenanceFile)}.readProvenance(folder))
      files.push_back(folder / (table.name() + ".csv"));
  } catch (const std::runtime_error&) {
    return {};
  }
  std::error_code none;
  for (const fs::path& input : job.inputs())
    std::erase_if(files, [&](const fs::path& file) { return fs::equivalent(file, input, none); });
  return files;
}

class CsvWriter : public TableWriter {
 public:
  CsvWriter(const fs::path& folder, const std::vector<StoredTable>& tables, const JobInfo& job)
      : folder_(folder), newFolder_(folder), stale_(earlierTables(folder, job)) {
    std::string eventsHeader = "event,run,luminosityBlock,position";
    for (const StoredTable& table : tables) {
      std::string header = "event";
      for (const ColumnInfo& column : table.info().columns) header.append(",").append(headerName(column));
      files_.emplace_back(folder / (table.name() + ".csv"), job).write(header + '\n');
      std::erase(stale_, folder / (table.name() + ".csv"));
      eventsHeader += ",rows." + table.name();
    }
    for (const char* name : {eventsFile, stateFile, provenanceFile}) files_.emplace_back(folder / name, job);
    files_[tables.size()].write(eventsHeader + '\n');
  }

  void write(const StoredEvent& event, std::span<const AnyTable> tables) override {
    std::string line =
        fmt::format("{},{},{},{}", event.id.event, event.id.run, event.id.luminosityBlock, event.position);
    for (std::size_t i = 0; i < tables.size(); ++i) {
      writeRows(event.id.event, tables[i], files_[i]);
      line += fmt::format(",{}", tables[i].rows());
    }
    files_[tables.size()].write(line + '\n');
  }

  void close(const OutputMetadata& metadata) override {
    files_.end()[-2].write(metadata.state);
    files_.back().write(metadata.provenance);
    for (OutputFile& file : files_) file.flush();
    // The provenance goes first and comes back last, so a folder that has one is never a mix of two jobs.
    fs::remove(folder_ / provenanceFile);
    for (const fs::path& file : stale_) fs::remove(file);
    for (OutputFile& file : files_) file.commit();
  }

 private:
  void writeRows(std::uint64_t event, const AnyTable& table, OutputFile& file) {
    text_.clear();
    for (std::uint32_t row = 0; row < table.rows(); ++row) {
      fmt::format_to(fmt::appender(text_), FMT_COMPILE("{}"), event);
      for (std::size_t column = 0; column < table.info().columns.size(); ++column) {
        // The plus makes numbers of bools; a float gets the fewest digits that read back as the same bits.
        table.visit(column,
                    [&](auto values) { fmt::format_to(fmt::appender(text_), FMT_COMPILE(",{}"), +values[row]); });
      }
      text_.push_back('\n');
    }
    file.write({text_.data(), text_.size()});
  }

  fs::path folder_;
  NewFolder newFolder_;
  std::vector<fs::path> stale_;
  std::vector<OutputFile> files_;  // the tables, the events, the state and the provenance
  fmt::memory_buffer text_;
};

}  // namespace

std::unique_ptr<TableWriter> makeWriter(const fs::path& folder, const std::vector<StoredTable>& tables,
                                        const JobInfo& job) {
  return std::make_unique<CsvWriter>(folder, tables, job);
}

}  // namespace pixreco::csv
