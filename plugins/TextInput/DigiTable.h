#pragma once

#include <exception>
#include <filesystem>
#include <optional>
#include <span>

#include <pixreco/DataFormats/Digis.h>
#include <pixreco/DataFormats/table/HostTable.h>
#include <pixreco/conditions/Geometry.h>
#include <pixreco/io/TextTable.h>

namespace pixreco {

/// One digis.csv. It is read in two steps: one thread finds where the events lie, and any thread reads their pixels.
class DigiTable {
 public:
  /// Adjacent rows with one event number.
  struct EventRows {
    std::uint64_t number;
    TextTable::Position begin, end;
  };

  explicit DigiTable(const std::filesystem::path& path);

  /// Whether findEvent() has given all events.
  bool atEnd() const { return !onRow_ && !damage_; }
  /// Looks only at the event column. Gives nothing at the end.
  std::optional<EventRows> findEvent();

  /// Reads the event's other columns, and checks that each pixel is on a module. Threads may call it at any time.
  void readPixels(const EventRows& event, std::span<const ModuleShape> shapes, TableBuilder<Pixels> pixels) const;

  const TextTable& text() const { return table_; }

 private:
  bool movesWithin(std::uint64_t event);

  TextTable table_;
  TextTable::Column event_, module_, row_, col_, adc_;
  bool onRow_;                 // Whether the table is on the first row of an event that findEvent() has yet to give.
  std::exception_ptr damage_;  // What is wrong with that row instead.
};

}  // namespace pixreco
