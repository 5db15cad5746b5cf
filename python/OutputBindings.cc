#include <nanobind/stl/pair.h>

#include <algorithm>

#include "Bindings.h"
#include "graph/Registry.h"
#include "storage/StoredOutput.h"

namespace pixreco::python {
namespace {

namespace fs = std::filesystem;
using detail::StoredOutput;

/// A table and some of its columns, all by their numbers in the output. The columns are in rising order.
using TableChoice = std::pair<std::uint32_t, std::vector<std::uint32_t>>;

std::vector<fs::path> pathsMatching(const fs::path& pattern) {
  JobInfo job{};
  factsOf(job).data = "";
  return job.inputPaths({pattern.string()});
}

void openOutput(StoredOutput* memory, const fs::path& path) {
  detail::loadPlugins();
  new (memory) StoredOutput(path);
}

/// Gives {table: {column: type}}, in the order of the output.
nb::dict layoutOf(const StoredOutput& output) {
  nb::dict tables;
  for (const StoredTable& table : output.tables()) {
    nb::dict columns;
    for (const ColumnInfo& column : table.info().columns) columns[textOf(column.name)] = nameOf(column.type);
    tables[textOf(table.name())] = columns;
  }
  return tables;
}

/// Tells the format which columns it need not read, and returns the table without them.
StoredTable keepOnly(StoredOutput& output, const TableChoice& choice) {
  const auto& [index, columns] = choice;
  const StoredTable& table = output.tables().at(index);
  for (std::uint32_t column = 0; column < table.info().columns.size(); ++column) {
    if (!std::ranges::binary_search(columns, column)) output.skipColumn(index, column);
  }
  return table.withColumns(columns);
}

Events readEvents(StoredOutput& output, const std::vector<TableChoice>& choices, std::size_t first, std::size_t end,
                  std::size_t enoughBytes) {
  const nb::gil_scoped_release released;
  std::vector<StoredTable> tables;
  for (const TableChoice& choice : choices) tables.push_back(keepOnly(output, choice));

  const auto block = std::make_shared<EventBlock>(tables);
  std::vector<AnyTable> rows;
  for (std::size_t event = first; event < end && block->usedBytes() < enoughBytes; ++event) {
    rows.clear();
    for (std::size_t i = 0; i < choices.size(); ++i) {
      const AnyTable allColumns = output.read(event, choices[i].first);
      rows.emplace_back(tables[i].info(), extentOf(allColumns));
    }
    block->add(output.event(event), rows);
  }
  return eventsOf(block);
}

}  // namespace

void bindOutputs(nb::module_& module) {
  module.def("paths_matching", pathsMatching);

  nb::class_<StoredOutput>(module, "Output")
      .def("__init__", openOutput, withoutGil)
      .def("provenance", [](const StoredOutput& output) { return textOf(output.metadata().provenance); })
      .def("layout", layoutOf)
      .def("event_count", &StoredOutput::eventCount)
      .def("read",
           [](StoredOutput& output, const std::vector<TableChoice>& choices, std::size_t first, std::size_t end,
              std::size_t enoughBytes) { return toPython(readEvents(output, choices, first, end, enoughBytes)); });
}

}  // namespace pixreco::python
