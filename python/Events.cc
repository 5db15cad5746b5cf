#include "Events.h"

namespace pixreco::python {

Events eventsOf(const std::shared_ptr<const EventBlock>& block) {
  Events events;
  events.memory = block;
  for (const StoredEvent& event : block->events()) events.ids.push_back(event.id);

  for (std::size_t index = 0; index < block->tables().size(); ++index) {
    Events::Table table{block->tables()[index], extentOf(block->rows(index))};
    table.offsets.assign(block->offsets(index).begin(), block->offsets(index).end());
    events.tables.push_back(std::move(table));
  }
  return events;
}

}  // namespace pixreco::python
