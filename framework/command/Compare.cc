#include <fmt/format.h>

#include "CommandLine.h"
#include "Comparison.h"
#include "base/Suggestion.h"

namespace pixreco::command {
namespace {

void checkKnown(const char* flag, const char* what, const std::string& name, const std::vector<std::string>& known) {
  if (std::ranges::count(known, name) == 0)
    throw ConfigurationError(fmt::format("--{}: {}", flag, detail::unknownName(what, name, known)));
}

std::map<std::string, double> readTolerances(const CommandLine& line, const char* flag,
                                             const std::vector<std::string>& columns) {
  std::map<std::string, double> tolerances;
  detail::Configuration reader("options: {}", "compare");
  for (const std::string& text : line.values(flag)) {
    const std::size_t equals = text.find('=');
    const std::string column = equals == std::string::npos ? "" : text.substr(0, equals);
    if (!column.empty()) checkKnown(flag, "column", column, columns);
    reader.setOption(flag, text.substr(equals + 1), std::string("--") + flag);
    const Setting& value = reader.section("options").at(flag);
    tolerances[column] = value.as<double>();
    if (tolerances[column] < 0) value.fail("a tolerance cannot be negative");
  }
  return tolerances;
}

}  // namespace

int compare(const Arguments& arguments) {
  CommandLine line(
      "compare A B [flags]\n\nCompares two outputs of any formats, event by event and row by row, and exits with 1 if "
      "they\n"
      "differ. A tolerance without a column is for all floating-point columns. Each may be repeated.",
      2);
  line.addRepeated("tolerance", "[TABLE.COLUMN=]X", "Values may differ by this much");
  line.addRepeated("relative-tolerance", "[TABLE.COLUMN=]X", "And by this share of the larger");
  line.addValue("tables", "NAME,...", "Compare only these");
  if (!line.parse(arguments)) return 0;
  if (line.arguments().size() != 2) throw ConfigurationError("name two outputs; --help shows how");

  detail::loadPlugins();
  detail::StoredOutput a(line.arguments()[0]), b(line.arguments()[1]);
  std::vector<std::string> tables, columns;
  for (const detail::StoredOutput* output : {&a, &b}) {
    if (!output->metadata().complete) fmt::print("Note: {} is marked as incomplete.\n", output->path().string());
    for (const StoredTable& table : output->tables()) {
      if (std::ranges::count(tables, table.name()) == 0) tables.push_back(table.name());
      for (const ColumnInfo& column : table.info().columns) columns.push_back(table.name() + '.' + column.name);
    }
  }
  const std::vector<std::string> wanted = line.value("tables") ? splitAtCommas(*line.value("tables")) : tables;
  for (const std::string& table : wanted) checkKnown("tables", "table", table, tables);

  const Comparison result = compareOutputs(
      a, b, wanted, {readTolerances(line, "tolerance", columns), readTolerances(line, "relative-tolerance", columns)});
  for (const std::string& difference : result.differences) fmt::print("{}\n", difference);
  fmt::print("{}: {} values compared, in {} tables and {} events.\n",
             result.differences.empty() ? "Equal" : "Different", result.values, result.tables, result.events);
  return result.differences.empty() ? 0 : failed;
}

}  // namespace pixreco::command
