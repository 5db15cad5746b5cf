#include <fmt/format.h>

#include <pixreco/io/detail/SortedList.h>

#include "EventList.h"

namespace pixreco::csv {
namespace {

/// Adjacent rows with one event number.
struct EventRows {
  bool operator<(const EventRows& other) const { return event < other.event; }

  std::uint64_t event;
  RowRange rows;
};

/// Goes through a file's events by rising number. If the file has them in that order, it is simply read on, and a
/// place is a row. Otherwise its events are sorted, and a place is an index into that list.
class RisingEvents {
 public:
  explicit RisingEvents(const std::filesystem::path& path) : file_(path) {
    if (!isRising()) sortEvents();
  }

  /// The number of the event at a place, or nothing at the end.
  std::optional<std::uint64_t> eventAt(std::uint64_t place) {
    if (sorted_.empty()) return file_.eventIn(place);
    if (place == sorted_.size()) return std::nullopt;
    return sorted_[place].event;
  }

  /// Gives the rows of the event at a place, and moves that on to the next event.
  RowRange take(std::uint64_t& place) {
    const RowRange rows = sorted_.empty() ? rowsFrom(place) : sorted_[place].rows;
    place += sorted_.empty() ? rows.count : 1;
    return rows;
  }

 private:
  RowRange rowsFrom(std::uint64_t first) {
    const std::optional<std::uint64_t> event = file_.eventIn(first);
    RowRange rows{first, 0};
    while (event && file_.eventIn(first + rows.count) == event) ++rows.count;
    return rows;
  }

  bool isRising() {
    std::uint64_t previous = 0;
    for (std::uint64_t row = 0; const std::optional<std::uint64_t> event = file_.eventIn(row); ++row) {
      if (*event < previous) return false;
      previous = *event;
    }
    return true;
  }

  void sortEvents() {
    std::uint64_t row = 0;
    while (const std::optional<std::uint64_t> event = file_.eventIn(row)) {
      const RowRange rows = rowsFrom(row);
      sorted_.add({*event, rows});
      row += rows.count;
    }
    sorted_.sort();
    for (std::size_t place = 1; place < sorted_.size(); ++place) {
      const std::uint64_t previous = sorted_[place - 1].event;
      if (sorted_[place].event != previous) continue;
      throw std::runtime_error(
          fmt::format("{}: event {} comes back after other events", file_.path().string(), previous));
    }
  }

  TableFile file_;
  detail::SortedList<EventRows> sorted_;
};

/// Merges the files' events. A bookmark has a place in each file.
class PlainEvents : public EventList {
 public:
  explicit PlainEvents(const std::vector<TableFile>& files) {
    // Each file is opened once more, because this looks ahead of the rows that are being read.
    for (const TableFile& file : files) files_.emplace_back(file.path());
  }

  bool step(std::uint64_t index, Bookmark& bookmark, ListedEvent& listed) override {
    std::optional<std::uint64_t> lowest;
    for (std::size_t table = 0; table < files_.size(); ++table) {
      const std::optional<std::uint64_t> event = files_[table].eventAt(bookmark[table]);
      if (event && (!lowest || *event < *lowest)) lowest = event;
    }
    if (!lowest) return false;

    listed.event = {{.event = *lowest}, index};
    listed.rows.assign(files_.size(), {});
    for (std::size_t table = 0; table < files_.size(); ++table) {
      if (files_[table].eventAt(bookmark[table]) == lowest) listed.rows[table] = files_[table].take(bookmark[table]);
    }
    return true;
  }

 private:
  std::vector<RisingEvents> files_;
};

}  // namespace

std::unique_ptr<EventList> listPlainEvents(const std::vector<TableFile>& files) {
  auto list = std::make_unique<PlainEvents>(files);
  EventList::Bookmark bookmark(files.size());
  ListedEvent listed;
  while (list->step(list->eventCount, bookmark, listed)) ++list->eventCount;
  return list;
}

}  // namespace pixreco::csv
