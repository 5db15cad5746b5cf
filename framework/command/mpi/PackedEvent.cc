#include "PackedEvent.h"

namespace pixreco::command {

PackedEvent PackedEvent::of(std::size_t output, const Event& event, std::span<const AnyTable> tables) {
  PackedEvent packed{output, {event.id(), event.position()}};
  for (const AnyTable& table : tables) {
    std::string bytes;
    for (std::size_t column = 0; column < table.info().columns.size(); ++column) {
      const std::span<const std::byte> values = table.bytes(column);
      bytes.append(reinterpret_cast<const char*>(values.data()), values.size());
    }
    packed.rows.push_back(table.rows());
    packed.tables.push_back(std::move(bytes));
  }
  return packed;
}

std::vector<AnyTable> PackedEvent::unpack(std::vector<detail::HostStorage>& storage) const {
  std::vector<AnyTable> unpacked;
  for (std::size_t table = 0; table < storage.size(); ++table) {
    const AnyTableBuilder builder(storage[table]);
    builder.resize(rows.at(table));
    std::size_t offset = 0;
    for (std::size_t column = 0; column < storage[table].info().columns.size(); ++column) {
      const std::span<std::byte> values = builder.bytes(column);
      tables.at(table).copy(reinterpret_cast<char*>(values.data()), values.size(), offset);
      offset += values.size();
    }
    unpacked.push_back(builder.view());
  }
  return unpacked;
}

}  // namespace pixreco::command
