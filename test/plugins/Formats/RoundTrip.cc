// Tables of every column type go through the built-in formats, with the tasks encoded out of order.
#include <nlohmann/json.hpp>

#include <algorithm>
#include <deque>

#include "config/Configuration.h"
#include "config/Options.h"
#include "storage/StoredOutput.h"
#include "support/Catch.h"

namespace pixreco::test::roundTrip {

StoredTable tableOfAllTypes() {
  std::vector<StoredTable::Column> columns;
  for (const ColumnTraits& traits : columnTraits) columns.push_back({traits.name, traits.type});
  return {"all", "All", columns};
}

OutputMetadata metadataOf(const StoredTable& table) {
  nlohmann::json columns;
  for (const ColumnInfo& column : table.info().columns)
    columns.push_back({{"name", column.name}, {"type", nameOf(column.type)}, {"unit", ""}, {"meaning", ""}});
  nlohmann::json provenance = {{"formatVersion", 1}, {"complete", true}};
  provenance["tables"].push_back({{"name", table.name()}, {"type", table.info().name}, {"columns", columns}});
  // The state is larger than an attribute of HDF5's old file format could be.
  return {provenance.dump(), std::string(100'000, '\xff')};
}

/// Gives an event's rows values that look random, and use all bits of the integers.
void fill(const AnyTableBuilder& rows, std::uint64_t event, std::size_t count) {
  rows.resize(count);
  const std::span<const ColumnInfo> columns = rows.view().info().columns;
  for (std::size_t column = 0; column < columns.size(); ++column) {
    visitType(columns[column].type, [&]<class T>(T) {
      T* values = reinterpret_cast<T*>(rows.bytes(column).data());
      for (std::size_t row = 0; row < count; ++row) {
        const std::uint64_t scrambled = (event * 1000 + row) * 0x9E3779B97F4A7C15;
        values[row] = static_cast<T>(std::is_same_v<T, bool> ? scrambled >> 63 : scrambled);
      }
    });
  }
}

/// The first event goes through write(), and each of the others through a task. The tasks are encoded last to first.
void writeEvents(const std::string& path, int compression, const std::vector<std::size_t>& sizes) {
  detail::loadPlugins();
  const std::unique_ptr<Module> format = detail::formatFor(path).create();
  detail::Configuration settings("outputs: {}", "the test");
  if (compression > 0) settings.set("outputs.compression=" + std::to_string(compression));
  detail::configureAll(*format, settings.section("outputs"));
  const std::vector<StoredTable> tables = {tableOfAllTypes()};
  const std::unique_ptr<TableWriter> writer = static_cast<const OutputFormat&>(*format).create(path, tables, JobInfo{});

  detail::HostStorage storage(tables[0].info());
  const AnyTableBuilder rows(storage);
  std::deque<EventBlock> blocks;
  std::vector<std::unique_ptr<WriteTask>> tasks;
  for (std::uint64_t index = 0; index < sizes.size(); ++index) {
    fill(rows, index, sizes[index]);
    const StoredEvent event{{7, 8, index * 3}, index};
    const AnyTable views[] = {rows.view()};
    if (index == 0) {
      writer->write(event, views);
    } else {
      blocks.emplace_back(tables).add(event, views);
      tasks.push_back(writer->prepareWrite(blocks.back()));
    }
  }
  for (std::size_t i = tasks.size(); i > 0; --i) tasks[i - 1]->encode();
  for (const auto& task : tasks) task->commit();
  writer->close(metadataOf(tables[0]));
}

/// Reads the events last to first.
void checkEvents(const std::string& path, const std::vector<std::size_t>& sizes) {
  detail::StoredOutput output(path);
  REQUIRE(output.eventCount() == sizes.size());
  CHECK(output.metadata().state == metadataOf(output.tables()[0]).state);
  detail::HostStorage storage(output.tables()[0].info());
  const AnyTableBuilder expected(storage);
  for (std::size_t left = sizes.size(); left > 0; --left) {
    const std::size_t index = left - 1;
    CHECK(output.event(index).id.event == index * 3);
    fill(expected, index, sizes[index]);
    const AnyTable found = output.read(index, 0);
    for (std::size_t column = 0; column < found.info().columns.size(); ++column)
      CHECK(std::ranges::equal(found.bytes(column), expected.bytes(column)));
  }
}

TEST_CASE("HDF5 gives back what tasks wrote out of order") {
  const int compression = GENERATE(0, 1, 2);
  // The columns of 8 bytes have chunks of 32768 rows. They end exactly with one, or in the middle of the third.
  const auto sizes =
      GENERATE(std::vector<std::size_t>{}, std::vector<std::size_t>{0, 1}, std::vector<std::size_t>{768, 32'000},
               std::vector<std::size_t>{3, 0, 30'000, 1, 40'000, 501});
  const Folder folder;
  writeEvents(folder / "out.h5", compression, sizes);
  checkEvents(folder / "out.h5", sizes);
}

TEST_CASE("HDF5 is read rightly when many open files have used up the memory for whole chunks") {
  const std::vector<std::size_t> sizes = {3, 1500, 700, 30'000, 1, 40'000, 501};
  const Folder folder;
  writeEvents(folder / "out.h5", 0, sizes);
  std::deque<detail::StoredOutput> others;
  for (int i = 0; i < 16; ++i) others.emplace_back(folder / "out.h5").read(0, 0);
  checkEvents(folder / "out.h5", sizes);
}

TEST_CASE("CSV gives back what tasks wrote out of order") {
  // There are more rows than the reader's index has places.
  const std::vector<std::size_t> sizes = {3, 0, 5000, 1, 4000, 0};
  const Folder folder;
  writeEvents(folder / "out/", 0, sizes);
  checkEvents(folder / "out/", sizes);
}

}  // namespace pixreco::test::roundTrip
