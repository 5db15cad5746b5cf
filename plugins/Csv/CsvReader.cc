#include <fmt/format.h>

#include <set>

#include <pixreco/io/InputFile.h>

#include "CsvFormat.h"
#include "EventList.h"

namespace pixreco::csv {

std::string contentsOf(const std::filesystem::path& path) {
  const InputFile file(path);
  const std::vector<char> bytes = file.read<char>(0, file.size(), "its contents");
  return {bytes.begin(), bytes.end()};
}

namespace {

namespace fs = std::filesystem;

/// The columns of a plain file, each with the first of the types u64, i64 and f64 that holds all its values.
std::vector<StoredTable::Column> guessColumns(TableFile& file) {
  const TextTable& text = file.text();
  std::vector<TextTable::Column> fields;
  std::vector<StoredTable::Column> columns;
  for (const std::string& name : text.columnNames()) {
    if (name.empty() || text.column(name).field == text.column("event").field) continue;
    fields.push_back(text.column(name));
    columns.push_back({name, ColumnType::UInt64});
  }
  std::vector<bool> allFitInt64(columns.size(), true);
  for (std::uint64_t row = 0; file.goTo(row); ++row) {
    for (std::size_t i = 0; i < columns.size(); ++i) {
      ColumnType& type = columns[i].type;
      if (type == ColumnType::UInt64 && !text.exact<std::uint64_t>(fields[i])) type = ColumnType::Int64;
      if (!text.exact<std::int64_t>(fields[i])) allFitInt64[i] = false;
      if (type == ColumnType::Int64 && !allFitInt64[i]) type = ColumnType::Double;
    }
  }
  return columns;
}

bool isPlainTable(const fs::path& path) {
  const std::string name = path.filename();
  return path.extension() == ".csv" && name != eventsFile && name != histogramsFile && !name.starts_with('.');
}

class CsvReader : public TableReader {
 public:
  explicit CsvReader(const fs::path& folder) : folder_(folder) {
    if (fs::exists(folder / provenanceFile)) {
      openOutput();
    } else {
      openPlainFiles();
    }
    for (const StoredTable& table : tables) skipped_.emplace_back(table.info().columns.size(), false);
    bookmark_.resize(tables.size());
    bookmarks_.offer(0, bookmark_);
  }

  std::size_t countEvents() const override { return list().eventCount; }
  StoredEvent eventAt(std::size_t index) override { return goTo(index).event; }

  void read(std::size_t event, std::size_t table, AnyTableBuilder rows) override {
    files_[table].read(goTo(event).rows[table], rows, skipped_[table]);
  }

  void skipColumn(std::size_t table, std::size_t column) override { skipped_[table][column] = true; }

 private:
  void openOutput() {
    metadata.provenance = contentsOf(folder_ / provenanceFile);
    std::error_code missing;
    const bool stateIsEmpty = fs::is_empty(folder_ / stateFile, missing);
    if (!missing && !stateIsEmpty) metadata.state = contentsOf(folder_ / stateFile);
    tables = metadata.readProvenance(folder_ / provenanceFile);
    for (const StoredTable& table : tables) files_.emplace_back(pathOf(folder_, table));
  }

  void openPlainFiles() {
    const std::set<fs::path> byName(fs::directory_iterator(folder_), {});
    for (const fs::path& path : byName) {
      if (!isPlainTable(path)) continue;
      files_.emplace_back(path);
      tables.emplace_back(path.stem(), "", guessColumns(files_.back()));
    }
    if (tables.empty())
      throw std::runtime_error(fmt::format("{}: there is no CSV file in this folder", folder_.string()));
    list_ = listPlainEvents(files_);
  }

  /// Listing an output's events reads all its rows. That waits until now, since many callers want only the metadata.
  EventList& list() const {
    if (!list_) list_ = listOutputEvents(folder_, tables, files_);
    return *list_;
  }

  /// Walks to an event, from the current one or from the nearest bookmark.
  const ListedEvent& goTo(std::uint64_t index) {
    if (index + 1 == nextIndex_) return current_;
    const std::uint64_t known = bookmarks_.knownBefore(index);
    const bool mustGoBack = index < nextIndex_;
    const bool canJumpAhead = known > nextIndex_;
    if (mustGoBack || canJumpAhead) {
      bookmark_ = bookmarks_.placeOf(known);
      nextIndex_ = known;
    }
    for (; nextIndex_ <= index; ++nextIndex_) {
      bookmarks_.offer(nextIndex_, bookmark_);
      if (!list().step(nextIndex_, bookmark_, current_))
        throw std::runtime_error(fmt::format("{}: its files have shrunk while they were read", folder_.string()));
    }
    return current_;
  }

  fs::path folder_;
  mutable std::vector<TableFile> files_;
  std::vector<std::vector<bool>> skipped_;  // by table and column
  mutable std::unique_ptr<EventList> list_;

  SparseIndex<EventList::Bookmark> bookmarks_;
  EventList::Bookmark bookmark_;  // at the next event
  std::uint64_t nextIndex_ = 0;
  ListedEvent current_;
};

}  // namespace

std::unique_ptr<TableReader> makeReader(const fs::path& folder) { return std::make_unique<CsvReader>(folder); }

}  // namespace pixreco::csv
