// Which events a folder has, and where their rows are. A list is walked event by event, and not held in memory.
#pragma once

#include "TableFile.h"

namespace pixreco::csv {

struct ListedEvent {
  StoredEvent event;
  std::vector<RowRange> rows;  ///< in each table
};

class EventList {
 public:
  /// Where a walk stands: how far it has come in each table. It begins with zeros.
  using Bookmark = std::vector<std::uint64_t>;

  virtual ~EventList() = default;

  /// Gives the event with this index, at which `bookmark` must stand, and moves that on. Returns false at the end.
  virtual bool step(std::uint64_t index, Bookmark& bookmark, ListedEvent& listed) = 0;

  std::uint64_t eventCount = 0;
};

/// The events of an output of pixreco, as its events.csv lists them. This checks that the tables' files agree.
std::unique_ptr<EventList> listOutputEvents(const std::filesystem::path& folder, const std::vector<StoredTable>& tables,
                                            std::vector<TableFile>& files);

/// The events that have rows in any of some plain CSV files, by rising number.
std::unique_ptr<EventList> listPlainEvents(const std::vector<TableFile>& files);

}  // namespace pixreco::csv
