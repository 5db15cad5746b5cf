#include <fmt/format.h>

#include "CommandLine.h"
#include "Comparison.h"
#include "base/Suggestion.h"
#include "histogram/HistogramDifferences.h"
#include "storage/Provenance.h"

namespace pixreco::command {
namespace {

void checkKnown(const char* flag, const char* what, const std::string& name, const std::vector<std::string>& known) {
  if (std::ranges::count(known, name) == 0)
    throw ConfigurationError(fmt::format("--{}: {}", flag, detail::unknownName(what, name, known)));
}

std::map<std::string, double> readTolerances(const CommandLine& line, const char* flag,
                                             const std::vector<std::string>& columns) {
  std::map<std::string, double> tolerances;
  // A number is read as a setting, so that it gets the same checks and messages as any other flag.
  detail::Configuration reader("options: {}", "compare");
  for (const std::string& text : line.values(flag)) {
    const std::size_t equals = text.find('=');
    const bool namesColumn = equals != std::string::npos;
    const std::string column = namesColumn ? text.substr(0, equals) : "";
    if (!column.empty()) checkKnown(flag, "column", column, columns);
    reader.setOption(flag, namesColumn ? text.substr(equals + 1) : text, std::string("--") + flag);
    const Setting& value = reader.section("options").at(flag);
    tolerances[column] = value.as<double>();
    if (tolerances[column] < 0) value.fail("a tolerance cannot be negative");
  }
  return tolerances;
}

/// An output of the first release has no histograms, so their absence is no difference.
std::vector<std::string> compareHistograms(const detail::StoredOutput& a, const detail::StoredOutput& b) {
  const detail::HistogramSet inA = detail::histogramsOf(a.metadata(), a.path());
  const detail::HistogramSet inB = detail::histogramsOf(b.metadata(), b.path());
  if (inA.empty() && inB.empty()) return {};
  if (inA.empty() || inB.empty()) {
    fmt::print("Note: only {} has histograms.\n", (inA.empty() ? b : a).path().string());
    return {};
  }
  const auto isInB = [&](const HistogramData& histogram) {
    return detail::findHistogram(inB, histogram.name) != nullptr;
  };
  fmt::print("{} histograms compared.\n", std::ranges::count_if(inA, isInB));
  return detail::histogramDifferences(inA, a.path(), inB, b.path());
}

}  // namespace

int compare(const Arguments& arguments) {
  CommandLine line(
      "compare A B [flags]\n\n"
      "Compares two outputs of any formats, event by event and row by row, and exits with 1 if they\n"
      "differ. A tolerance without a column is for all floating-point columns. Each may be repeated.",
      2);
  line.addRepeated("tolerance", "[TABLE.COLUMN=]X", "Values may differ by this much");
  line.addRepeated("relative-tolerance", "[TABLE.COLUMN=]X", "And by this share of the larger");
  line.addValue("tables", "NAME,...", "Compare only these, and no histograms");
  if (!line.parse(arguments)) return 0;
  if (line.arguments().size() != 2) throw ConfigurationError("name two outputs; --help shows how");

  detail::loadPlugins();
  detail::StoredOutput a(line.arguments()[0]);
  detail::StoredOutput b(line.arguments()[1]);
  std::vector<std::string> tables;
  std::vector<std::string> columns;
  for (const detail::StoredOutput* output : {&a, &b}) {
    if (!output->metadata().complete) fmt::print("Note: {} is marked as incomplete.\n", output->path().string());
    for (const StoredTable& table : output->tables()) {
      if (std::ranges::count(tables, table.name()) == 0) tables.push_back(table.name());
      for (const ColumnInfo& column : table.info().columns) columns.push_back(table.name() + '.' + column.name);
    }
  }
  const std::vector<std::string> wanted = line.value("tables") ? splitAtCommas(*line.value("tables")) : tables;
  for (const std::string& table : wanted) checkKnown("tables", "table", table, tables);

  const Tolerances tolerances{readTolerances(line, "tolerance", columns),
                              readTolerances(line, "relative-tolerance", columns)};
  Comparison result = compareOutputs(a, b, wanted, tolerances);
  for (const std::string& difference : result.differences) fmt::print("{}\n", difference);
  if (!line.value("tables")) {
    for (const std::string& difference : compareHistograms(a, b)) {
      fmt::print("{}\n", difference);
      result.differences.push_back(difference);
    }
  }
  fmt::print("{}: {} values compared, in {} tables and {} events.\n",
             result.differences.empty() ? "Equal" : "Different", result.values, result.tables, result.events);
  return result.differences.empty() ? 0 : failed;
}

}  // namespace pixreco::command
