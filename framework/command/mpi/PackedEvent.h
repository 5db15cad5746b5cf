#pragma once

#include <pixreco/framework/OutputFormat.h>

namespace pixreco::command {

/// An event's tables for one of the job's outputs, as bytes that can be sent to another rank.
struct PackedEvent {
  static PackedEvent of(std::size_t output, const Event& event, std::span<const AnyTable> tables);

  /// The rows are put into `storage`, which has an entry for each table.
  std::vector<AnyTable> unpack(std::vector<detail::HostStorage>& storage) const;

  void serialize(Archive& archive) { archive(output, event, rows, tables); }

  std::uint64_t output = 0;
  StoredEvent event;
  std::vector<std::uint32_t> rows;  ///< for each table
  std::vector<std::string> tables;  ///< Each has one column after the other.
};

}  // namespace pixreco::command
