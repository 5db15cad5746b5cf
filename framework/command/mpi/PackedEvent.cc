#include "PackedEvent.h"

namespace pixreco::command {

PackedEvent PackedEvent::of(const Event& event, std::span<const AnyTable> tables) {
  PackedEvent packed{{event.id(), event.position()}};
  for (const AnyTable& table : tables) {
    std::string& bytes = packed.tables.emplace_back();
    for (std::size_t column = 0; column < table.info().columns.size(); ++column)
      bytes.append(reinterpret_cast<const char*>(table.bytes(column).data()), table.bytes(column).size());
  }
  return packed;
}

std::vector<AnyTable> PackedEvent::unpack(std::vector<detail::HostStorage>& storage) const {
  std::vector<AnyTable> unpacked;
  for (std::size_t table = 0; table < storage.size(); ++table) {
    const TableInfo& info = storage[table].info();
    const AnyTableBuilder rows(storage[table]);
    rows.resize(tables.at(table).size() / info.rowBytes());
    const char* next = tables[table].data();
    for (std::size_t column = 0; column < info.columns.size(); next += rows.bytes(column++).size())
      std::memcpy(rows.bytes(column).data(), next, rows.bytes(column).size());
    unpacked.push_back(rows.view());
  }
  return unpacked;
}

}  // namespace pixreco::command
