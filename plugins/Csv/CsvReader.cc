#include <fmt/format.h>

#include <map>
#include <set>

#include <pixreco/io/InputFile.h>
#include <pixreco/io/TextTable.h>

#include "CsvFormat.h"

namespace pixreco::csv {

std::string contentsOf(const std::filesystem::path& path) {
  const InputFile file(path);
  const std::vector<char> bytes = file.read<char>(0, file.size(), "its contents");
  return {bytes.begin(), bytes.end()};
}

namespace {

namespace fs = std::filesystem;

template <class T>
T valueOf(const TextTable& text, const TextTable::Column& column) {
  using Wide = std::conditional_t<std::is_floating_point_v<T>, T,
                                  std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>>;
  const std::optional<Wide> value = text.exact<Wide>(column);
  if constexpr (std::is_unsigned_v<T>) {
    if (!value || *value > std::numeric_limits<T>::max())
      return static_cast<T>(text.whole(column, std::numeric_limits<T>::max()));
  }
  if (!value || (std::is_integral_v<T> && static_cast<T>(*value) != *value))
    text.fail(fmt::format("{} is no number of its type, {}", column.name, nameOf(detail::columnType<T>())));
  return static_cast<T>(*value);
}

/// One table's file. Its lines are read in order, and from the top again if an earlier one is wanted.
class TableFile {
 public:
  /// Adjacent lines with one event number.
  struct Stretch {
    std::uint64_t event, first, rows;
  };

  /// Finds the stretches, and if `guessTypes` the narrowest types that hold each column.
  TableFile(fs::path path, bool guessTypes) : path_(std::move(path)) {
    rewind();
    const TextTable::Column event = text_->column("event");
    std::vector<TextTable::Column> columns;
    for (const std::string& name : guessTypes ? text_->columnNames() : std::vector<std::string>()) {
      if (name.empty() || text_->column(name).field == event.field) continue;
      columns.push_back(text_->column(name));
      guessed.push_back({name, ColumnType::UInt64});
    }
    for (; text_->next(); ++nextRow_) {
      const std::uint64_t number = text_->whole(event, UINT64_MAX);
      if (stretches.empty() || stretches.back().event != number) stretches.push_back({number, nextRow_, 0});
      ++stretches.back().rows;
      for (std::size_t i = 0; i < columns.size(); ++i) {
        ColumnType& type = guessed[i].type;
        if (type == ColumnType::UInt64 && !text_->exact<std::uint64_t>(columns[i])) type = ColumnType::Int64;
        if (type == ColumnType::Int64 && !text_->exact<std::int64_t>(columns[i])) type = ColumnType::Double;
      }
    }
  }

  const fs::path& path() const { return path_; }

  void read(const Stretch& stretch, AnyTableBuilder rows) {
    if (stretch.rows == 0) return;
    if (nextRow_ > stretch.first) rewind();
    std::vector<TextTable::Column> columns;
    for (const ColumnInfo& column : rows.view().info().columns) {
      if (!columns.emplace_back(text_->column(headerName(column))).field)
        text_->failAt(1, fmt::format("the column {} is missing", column.name));
    }
    rows.resize(stretch.rows);
    while (nextRow_ < stretch.first + stretch.rows) {
      if (!text_->next()) text_->fail("the file has shrunk");
      if (nextRow_++ < stretch.first) continue;
      for (std::size_t i = 0; i < columns.size(); ++i) {
        visitType(rows.view().info().columns[i].type, [&]<class T>(T) {
          reinterpret_cast<T*>(rows.bytes(i).data())[nextRow_ - 1 - stretch.first] = valueOf<T>(*text_, columns[i]);
        });
      }
    }
  }

  std::vector<Stretch> stretches;
  std::vector<StoredTable::Column> guessed;

 private:
  void rewind() {
    text_.emplace(path_, std::vector<std::string>{"event"});
    nextRow_ = 0;
  }

  fs::path path_;
  std::optional<TextTable> text_;
  std::uint64_t nextRow_ = 0;
};

class CsvReader : public TableReader {
 public:
  explicit CsvReader(const fs::path& folder) {
    fs::exists(folder / provenanceFile) ? openOutput(folder) : openPlainFiles(folder);
  }

  void read(std::size_t event, std::size_t table, AnyTableBuilder rows) override {
    files_[table].read(rowsOf_[table][event], rows);
  }

 private:
  void openOutput(const fs::path& folder) {
    metadata.provenance = contentsOf(folder / provenanceFile);
    if (std::error_code none; fs::file_size(folder / stateFile, none) > 0 && !none)
      metadata.state = contentsOf(folder / stateFile);
    tables = metadata.readProvenance(folder / provenanceFile);
    std::vector<std::string> names = {"event", "run", "luminosityBlock", "position"};
    for (const StoredTable& table : tables) names.push_back("rows." + table.name());

    std::vector<std::vector<std::uint64_t>> listedRows(tables.size());
    for (TextTable list(folder / eventsFile, names); list.next();) {
      const auto value = [&](std::size_t i, std::uint64_t highest) {
        return list.whole(list.column(names[i]), highest);
      };
      events.push_back({{static_cast<std::uint32_t>(value(1, UINT32_MAX)),
                         static_cast<std::uint32_t>(value(2, UINT32_MAX)), value(0, UINT64_MAX)},
                        value(3, UINT64_MAX)});
      for (std::size_t i = 0; i < tables.size(); ++i) listedRows[i].push_back(value(4 + i, UINT32_MAX));
    }
    for (std::size_t i = 0; i < tables.size(); ++i)
      assignRows(files_.emplace_back(folder / (tables[i].name() + ".csv"), false), listedRows[i]);
  }

  /// The events' numbers may recur, so their rows are counted off.
  void assignRows(const TableFile& file, const std::vector<std::uint64_t>& listedRows) {
    std::vector<TableFile::Stretch>& assigned = rowsOf_.emplace_back();
    std::vector<TableFile::Stretch> left(file.stretches.rbegin(), file.stretches.rend());
    const auto fail = [&](std::uint64_t event, const char* which) {
      throw std::runtime_error(
          fmt::format("{}: event {} has {} rows than {} lists", file.path().string(), event, which, eventsFile));
    };
    for (std::size_t i = 0; i < events.size(); ++i) {
      assigned.push_back({events[i].id.event, left.empty() ? 0 : left.back().first, listedRows[i]});
      if (listedRows[i] == 0) continue;
      if (!left.empty() && i > 0 && left.back().event != events[i].id.event &&
          left.back().event == events[i - 1].id.event)
        fail(left.back().event, "more");
      if (left.empty() || left.back().event != events[i].id.event || left.back().rows < listedRows[i])
        fail(events[i].id.event, "fewer");
      left.back().first += listedRows[i];
      left.back().rows -= listedRows[i];
      if (left.back().rows == 0) left.pop_back();
    }
    if (!left.empty()) fail(left.back().event, "more");
  }

  /// Any CSV files with an `event` column. The events are those that have rows, by number.
  void openPlainFiles(const fs::path& folder) {
    std::map<std::uint64_t, std::map<std::size_t, TableFile::Stretch>> byEvent;
    for (const fs::path& path : std::set<fs::path>(fs::directory_iterator(folder), {})) {
      if (path.extension() != ".csv" || path.filename() == eventsFile || path.filename().string().starts_with('.'))
        continue;
      const TableFile& file = files_.emplace_back(path, true);
      for (const TableFile::Stretch& stretch : file.stretches) {
        if (!byEvent[stretch.event].emplace(tables.size(), stretch).second)
          throw std::runtime_error(
              fmt::format("{}: event {} comes back after other events", path.string(), stretch.event));
      }
      tables.emplace_back(path.stem(), "", file.guessed);
    }
    if (tables.empty())
      throw std::runtime_error(fmt::format("{}: there is no CSV file in this folder", folder.string()));
    rowsOf_.resize(tables.size());
    for (auto& [number, stretches] : byEvent) {
      events.push_back({{.event = number}, events.size()});
      for (std::size_t table = 0; table < tables.size(); ++table) rowsOf_[table].push_back(stretches[table]);
    }
  }

  std::vector<TableFile> files_;
  std::vector<std::vector<TableFile::Stretch>> rowsOf_;  // by table and event
};

}  // namespace

std::unique_ptr<TableReader> makeReader(const fs::path& folder) { return std::make_unique<CsvReader>(folder); }

}  // namespace pixreco::csv
