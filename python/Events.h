#pragma once

#include <memory>
#include <vector>

#include <pixreco/framework/OutputFormat.h>

namespace pixreco::python {

/// Consecutive events in the form that Python gets them: each column is one array for all of them.
struct Events {
  struct Table {
    StoredTable description;
    detail::Extent rows = {};
    std::vector<std::int64_t> offsets = {0};  ///< Event i has the rows from offsets[i] to offsets[i + 1].
  };

  std::vector<EventId> ids;
  std::vector<Table> tables;
  std::shared_ptr<const void> memory;  ///< This keeps the rows alive.
};

/// The result points into the block, and keeps it alive.
Events eventsOf(const std::shared_ptr<const EventBlock>& block);

}  // namespace pixreco::python
