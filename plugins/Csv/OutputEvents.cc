#include <fmt/format.h>

#include "CsvFormat.h"
#include "EventList.h"

namespace pixreco::csv {
namespace {

std::vector<std::string> listedColumns(const std::vector<StoredTable>& tables) {
  std::vector<std::string> names = {"event", "run", "luminosityBlock", "position"};
  for (const StoredTable& table : tables) names.push_back(rowCountName(table));
  return names;
}

/// Event numbers may recur, so each event's rows are found by counting them off. A bookmark has each table's next row.
class OutputEvents : public EventList {
 public:
  OutputEvents(const std::filesystem::path& folder, const std::vector<StoredTable>& tables)
      : list_(folder / eventsFile, listedColumns(tables)),
        run_(list_.text().column("run")),
        block_(list_.text().column("luminosityBlock")),
        position_(list_.text().column("position")) {
    for (const StoredTable& table : tables) rowCounts_.push_back(list_.text().column(rowCountName(table)));
  }

  bool step(std::uint64_t index, Bookmark& bookmark, ListedEvent& listed) override {
    const std::optional<std::uint64_t> number = list_.eventIn(index);
    if (!number) return false;
    const TextTable& line = list_.text();
    listed.event.id.event = *number;
    listed.event.id.run = static_cast<std::uint32_t>(line.whole(run_, UINT32_MAX));
    listed.event.id.luminosityBlock = static_cast<std::uint32_t>(line.whole(block_, UINT32_MAX));
    listed.event.position = line.whole(position_, UINT64_MAX);

    listed.rows.resize(rowCounts_.size());
    for (std::size_t table = 0; table < rowCounts_.size(); ++table) {
      listed.rows[table] = {bookmark[table], line.whole(rowCounts_[table], UINT32_MAX)};
      bookmark[table] += listed.rows[table].count;
    }
    return true;
  }

 private:
  TableFile list_;
  TextTable::Column run_, block_, position_;
  std::vector<TextTable::Column> rowCounts_;
};

[[noreturn]] void failOnCount(const TableFile& file, std::uint64_t event, const char* moreOrFewer) {
  throw std::runtime_error(
      fmt::format("{}: event {} has {} rows than {} lists", file.path().string(), event, moreOrFewer, eventsFile));
}

/// Checks that all rows of the range belong to the event.
void checkRows(TableFile& file, RowRange range, std::uint64_t event, std::optional<std::uint64_t> previousEvent) {
  for (std::uint64_t row = range.first; row < range.first + range.count; ++row) {
    const std::optional<std::uint64_t> found = file.eventIn(row);
    if (found == event) continue;
    if (found && found == previousEvent) failOnCount(file, *found, "more");
    failOnCount(file, event, "fewer");
  }
}

}  // namespace

std::unique_ptr<EventList> listOutputEvents(const std::filesystem::path& folder, const std::vector<StoredTable>& tables,
                                            std::vector<TableFile>& files) {
  auto list = std::make_unique<OutputEvents>(folder, tables);
  EventList::Bookmark nextRows(tables.size());
  ListedEvent listed;
  std::optional<std::uint64_t> previousEvent;
  while (list->step(list->eventCount, nextRows, listed)) {
    for (std::size_t table = 0; table < files.size(); ++table)
      checkRows(files[table], listed.rows[table], listed.event.id.event, previousEvent);
    previousEvent = listed.event.id.event;
    ++list->eventCount;
  }
  for (std::size_t table = 0; table < files.size(); ++table) {
    const std::optional<std::uint64_t> leftOver = files[table].eventIn(nextRows[table]);
    if (leftOver) failOnCount(files[table], *leftOver, "more");
  }
  return list;
}

}  // namespace pixreco::csv
