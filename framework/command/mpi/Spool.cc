#include "Spool.h"

#include <unistd.h>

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

void Spool::fail() {
  throw std::system_error(errno, std::generic_category(),
                          "cannot keep this rank's events in the temporary folder, which TMPDIR sets");
}

void Spool::add(const std::string& bytes) {
  if (!file_) {
    std::string name = std::filesystem::temp_directory_path() / "pixreco-XXXXXX";
    file_.reset(fdopen(mkstemp(name.data()), "w+b"));
    if (!file_) fail();
    unlink(name.c_str());
  }
  const std::uint64_t size = bytes.size();
  if (std::fwrite(&size, sizeof size, 1, file_.get()) != 1 || std::fwrite(bytes.data(), size, 1, file_.get()) != 1 ||
      std::fflush(file_.get()) != 0)
    fail();
  ++entries_;
}

void Spool::rewind() {
  if (file_) std::rewind(file_.get());
}

std::string Spool::take() {
  if (entries_ == 0) return {};
  --entries_;
  std::uint64_t size = 0;
  if (std::fread(&size, sizeof size, 1, file_.get()) != 1) fail();
  std::string bytes(size, '\0');
  if (std::fread(bytes.data(), size, 1, file_.get()) != 1) fail();
  return bytes;
}

}  // namespace pixreco::command
