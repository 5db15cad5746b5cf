#include "DigiTable.h"

#include <fmt/format.h>

namespace pixreco {

DigiTable::DigiTable(const std::filesystem::path& path)
    : table_(path, {"event", "module", "row", "col", "adc"}),
      event_(table_.column("event")),
      module_(table_.column("module")),
      row_(table_.column("row")),
      col_(table_.column("col")),
      adc_(table_.column("adc")),
      onRow_(table_.next()) {}

std::optional<DigiTable::EventRows> DigiTable::findEvent() {
  if (damage_) std::rethrow_exception(damage_);
  if (!onRow_) return std::nullopt;
  const std::uint64_t number = table_.whole(event_, UINT64_MAX);
  const TextTable::Position begin = table_.position();
  while (movesWithin(number)) continue;
  return EventRows{number, begin, table_.position()};
}

/// Moves to the next row whose event is spelled otherwise. Returns whether it is still this event, as 7.0 is after 7.
bool DigiTable::movesWithin(std::uint64_t event) {
  try {
    onRow_ = table_.nextWithOther(event_);
  } catch (const std::runtime_error&) {
    // If the damaged row plainly begins another event, this one is whole, and the error can wait for the next.
    const std::optional<std::uint64_t> eventOfRow = table_.salvage(event_);
    if (!eventOfRow || *eventOfRow == event) throw;
    damage_ = std::current_exception();
    return false;
  }
  return onRow_ && table_.whole(event_, UINT64_MAX) == event;
}

void DigiTable::readPixels(const EventRows& event, std::span<const ModuleShape> shapes,
                           TableBuilder<Pixels> pixels) const {
  TextTable rows = table_.part(event.begin, event.end);
  const auto value = [&](const TextTable::Column& column) {
    return static_cast<std::uint16_t>(rows.whole(column, UINT16_MAX));
  };
  while (rows.next()) {
    const Pixels::Row pixel{value(module_), value(row_), value(col_), value(adc_)};
    if (pixel.module >= shapes.size())
      rows.fail(fmt::format("the geometry has no module {}; its last is {}", pixel.module, shapes.size() - 1));
    const ModuleShape shape = shapes[pixel.module];
    if (pixel.row >= shape.rows || pixel.col >= shape.columns) {
      rows.fail(fmt::format("row {}, col {} is outside module {}, which has {} rows and {} columns, counted from 0",
                            pixel.row, pixel.col, pixel.module, shape.rows, shape.columns));
    }
    pixels.append(pixel);
  }
}

}  // namespace pixreco
