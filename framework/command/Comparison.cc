#include "Comparison.h"

#include <fmt/format.h>

#include "ColumnComparison.h"
#include "EventPairing.h"

namespace pixreco::command {
namespace {

using detail::StoredOutput;

/// The index of a table or a column in each of the outputs.
struct IndexPair {
  std::size_t inA, inB;
};

std::vector<std::string> tableNames(const StoredOutput& output) {
  std::vector<std::string> names;
  for (const StoredTable& table : output.tables()) names.push_back(table.name());
  return names;
}

/// Each as TABLE.COLUMN.
std::vector<std::string> columnNames(const StoredTable& table) {
  std::vector<std::string> names;
  for (const ColumnInfo& column : table.info().columns) names.push_back(table.name() + '.' + column.name);
  return names;
}

struct TableComparison {
  void add(const EventId& id, const AnyTable& a, const AnyTable& b) {
    if (a.rows() == b.rows()) {
      for (ColumnComparison& column : columns) column.add(id, a, b);
      return;
    }
    if (uneven.empty()) firstUnevenRows = fmt::format("{} and {}", a.rows(), b.rows());
    uneven.add(id);
  }

  void report(Comparison& comparison) const {
    if (!uneven.empty()) {
      comparison.differences.push_back(fmt::format("{}: the numbers of rows differ in {}; in the first they are {}",
                                                   name, uneven.text(), firstUnevenRows));
    }
    for (const ColumnComparison& column : columns) column.report(comparison);
  }

  std::string name;
  IndexPair table;
  std::vector<ColumnComparison> columns = {};
  EventList uneven = {};  ///< the events in which the numbers of rows differ
  std::string firstUnevenRows = {};
};

class OutputComparison {
 public:
  OutputComparison(StoredOutput& a, StoredOutput& b, const Tolerances& tolerances)
      : a_(a), b_(b), tolerances_(tolerances) {}

  Comparison run(const std::vector<std::string>& wanted) {
    const std::vector<std::string> namesInA = tableNames(a_);
    const auto isWanted = [&](const std::string& name) { return std::ranges::count(wanted, name) > 0; };
    std::vector<TableComparison> tables;
    for (const IndexPair table : pairNames(namesInA, tableNames(b_), "table", isWanted))
      tables.push_back({namesInA[table.inA], table, pairColumns(table)});

    const auto compareEvent = [&](const EventId& id, std::size_t inA, std::size_t inB) {
      ++result_.events;
      for (TableComparison& each : tables) each.add(id, a_.read(inA, each.table.inA), b_.read(inB, each.table.inB));
    };
    for (const std::string& difference : pairEvents(a_, b_, compareEvent)) result_.differences.push_back(difference);
    for (const TableComparison& table : tables) table.report(result_);
    result_.tables = tables.size();
    return result_;
  }

 private:
  /// Finds the wanted names that both outputs have. A name that only one has is a difference.
  std::vector<IndexPair> pairNames(const std::vector<std::string>& inA, const std::vector<std::string>& inB,
                                   const char* what, const std::function<bool(const std::string&)>& isWanted) {
    const auto noteOnlyIn = [&](const StoredOutput& output, const std::string& name) {
      result_.differences.push_back(fmt::format("only {} has the {} {}", output.path().string(), what, name));
    };
    std::vector<IndexPair> pairs;
    for (std::size_t i = 0; i < inA.size(); ++i) {
      if (!isWanted(inA[i])) continue;
      const auto partner = std::ranges::find(inB, inA[i]);
      if (partner == inB.end()) {
        noteOnlyIn(a_, inA[i]);
      } else {
        pairs.push_back({i, static_cast<std::size_t>(partner - inB.begin())});
      }
    }
    for (const std::string& name : inB) {
      if (isWanted(name) && std::ranges::count(inA, name) == 0) noteOnlyIn(b_, name);
    }
    return pairs;
  }

  std::vector<ColumnComparison> pairColumns(IndexPair table) {
    const StoredTable& tableA = a_.tables()[table.inA];
    const StoredTable& tableB = b_.tables()[table.inB];
    const std::vector<std::string> names = columnNames(tableA);
    const bool typed = bothDescribed(a_, b_);
    const auto all = [](const std::string&) { return true; };
    std::vector<ColumnComparison> columns;
    for (const IndexPair column : pairNames(names, columnNames(tableB), "column", all)) {
      const std::string& name = names[column.inA];
      const ColumnInfo& a = tableA.info().columns[column.inA];
      const ColumnInfo& b = tableB.info().columns[column.inB];
      columns.push_back({name, {column.inA, a.type}, {column.inB, b.type}, typed, tolerances_});
      if (typed && (a.type != b.type || std::string_view(a.unit) != b.unit)) {
        result_.differences.push_back(fmt::format("{}: it is {} in '{}' in the one and {} in '{}' in the other", name,
                                                  nameOf(a.type), a.unit, nameOf(b.type), b.unit));
      }
    }
    return columns;
  }

  StoredOutput& a_;
  StoredOutput& b_;
  const Tolerances& tolerances_;
  Comparison result_;
};

}  // namespace

Comparison compareOutputs(StoredOutput& a, StoredOutput& b, const std::vector<std::string>& tables,
                          const Tolerances& tolerances) {
  return OutputComparison(a, b, tolerances).run(tables);
}

}  // namespace pixreco::command
