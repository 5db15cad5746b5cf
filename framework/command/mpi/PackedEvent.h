#pragma once

#include <pixreco/framework/OutputFormat.h>

namespace pixreco::command {

/// An event's output tables, as bytes.
struct PackedEvent {
  static PackedEvent of(const Event& event, std::span<const AnyTable> tables);
  /// The rows are in `storage`, which has an entry for each table.
  std::vector<AnyTable> unpack(std::vector<detail::HostStorage>& storage) const;
  void serialize(Archive& archive) { archive(event, tables); }

  StoredEvent event;
  std::vector<std::string> tables;  // column after column
};

}  // namespace pixreco::command
