#include "Comparison.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>

namespace pixreco::command {
namespace {

using detail::StoredOutput;

/// Plain CSV files have no runs, types or units.
bool bothDescribed(const StoredOutput& a, const StoredOutput& b) {
  return !a.metadata().provenance.empty() && !b.metadata().provenance.empty();
}

/// Counts events, and remembers the first few.
class EventList {
 public:
  void add(const EventId& id) {
    if (++count_ <= mostNamed)
      first_.push_back(id.run == 1 ? fmt::to_string(id.event) : fmt::format("{}:{}", id.run, id.event));
  }
  bool empty() const { return count_ == 0; }
  std::string text() const {
    return fmt::format("{} event{} ({}{})", count_, count_ == 1 ? "" : "s", fmt::join(first_, ", "),
                       count_ > mostNamed ? ", ..." : "");
  }

 private:
  static constexpr std::size_t mostNamed = 8;
  std::uint64_t count_ = 0;
  std::vector<std::string> first_;
};

/// The indices of the items that both lists have. Those that only one has are reported.
template <class Items, class Name>
std::vector<std::pair<std::size_t, std::size_t>> pairByName(const Items& a, const Items& b, Name name,
                                                            const std::function<void(std::string, int)>& onlyIn) {
  std::vector<std::pair<std::size_t, std::size_t>> pairs;
  for (std::size_t i = 0; i < a.size(); ++i) {
    const auto other = std::ranges::find(b, name(a[i]), name);
    other != b.end() ? void(pairs.emplace_back(i, other - b.begin())) : onlyIn(name(a[i]), 0);
  }
  for (const auto& item : b) {
    if (std::ranges::count(a, name(item), name) == 0) onlyIn(name(item), 1);
  }
  return pairs;
}

class ColumnComparison {
 public:
  ColumnComparison(std::string name, std::pair<std::size_t, std::size_t> columns, ColumnType a, ColumnType b,
                   bool typed, const Tolerances& tolerances)
      : name_(std::move(name)),
        columns_(columns),
        sameType_(a == b),
        asFloats_(!typed && (a == ColumnType::Float || b == ColumnType::Float)) {
    const auto choose = [&](const std::map<std::string, double>& given) {
      auto found = given.find(name_);
      if (found == given.end() && std::max(a, b) >= ColumnType::Float) found = given.find("");
      return found != given.end() ? found->second : 0;
    };
    absolute_ = choose(tolerances.absolute);
    relative_ = choose(tolerances.relative);
  }

  void add(const EventId& id, const AnyTable& a, const AnyTable& b) {
    values_ += a.rows();
    if (sameType_ && std::ranges::equal(a.bytes(columns_.first), b.bytes(columns_.second))) return;
    const std::vector<long double> first = valuesOf(a, columns_.first), second = valuesOf(b, columns_.second);
    const std::uint64_t before = differing_;
    for (std::size_t row = 0; row < first.size(); ++row) {
      const long double x = first[row], y = second[row];
      if (x == y || (std::isnan(x) && std::isnan(y))) continue;
      const long double distance = std::isfinite(x - y) ? std::abs(x - y) : INFINITY;
      if (std::isfinite(distance) && distance <= absolute_ + relative_ * std::max(std::abs(x), std::abs(y))) continue;
      ++differing_;
      if (distance <= largest_) continue;
      largest_ = distance;
      where_ = fmt::format("event {}, row {}: {} and {}", id.event, row, textOf(a, columns_.first, row),
                           textOf(b, columns_.second, row));
    }
    if (differing_ > before) events_.add(id);
  }

  void report(Comparison& comparison) const {
    comparison.values += values_;
    if (differing_ == 0) return;
    comparison.differences.push_back(fmt::format("{}: {} of {} values differ, in {}; at most by {:.6g}, at {}", name_,
                                                 differing_, values_, events_.text(), static_cast<double>(largest_),
                                                 where_));
  }

 private:
  /// A long double holds every value of every type. Text has no type, so beside floats it is taken as floats.
  std::vector<long double> valuesOf(const AnyTable& table, std::size_t column) const {
    std::vector<long double> all;
    table.visit(column, [&](auto values) {
      for (const auto value : values)
        all.push_back(asFloats_ ? static_cast<float>(value) : static_cast<long double>(value));
    });
    return all;
  }

  static std::string textOf(const AnyTable& table, std::size_t column, std::size_t row) {
    return table.visit(column, [&](auto values) { return fmt::to_string(+values[row]); });
  }

  std::string name_;
  std::pair<std::size_t, std::size_t> columns_;
  bool sameType_, asFloats_;
  double absolute_, relative_;
  std::uint64_t values_ = 0, differing_ = 0;
  long double largest_ = 0;
  std::string where_;
  EventList events_;
};

struct TableComparison {
  void add(const EventId& id, const AnyTable& a, const AnyTable& b) {
    if (a.rows() == b.rows()) {
      for (ColumnComparison& column : columns) column.add(id, a, b);
      return;
    }
    if (uneven.empty()) firstUneven = fmt::format("{} and {}", a.rows(), b.rows());
    uneven.add(id);
  }

  void report(Comparison& comparison) const {
    if (!uneven.empty()) {
      comparison.differences.push_back(fmt::format("{}: the numbers of rows differ in {}; in the first they are {}",
                                                   name, uneven.text(), firstUneven));
    }
    for (const ColumnComparison& column : columns) column.report(comparison);
  }

  std::string name;
  std::pair<std::size_t, std::size_t> tables;
  std::vector<ColumnComparison> columns = {};
  EventList uneven = {};
  std::string firstUneven = {};
};

/// The events that both have, by id; one that recurs is paired with its like in turn.
std::vector<std::pair<std::size_t, std::size_t>> pairEvents(const StoredOutput& a, const StoredOutput& b,
                                                            std::vector<std::string>& differences) {
  const bool haveRuns = bothDescribed(a, b);
  const auto keyOf = [&](const EventId& id) {
    return haveRuns ? std::tuple(id.event, id.run, id.luminosityBlock) : std::tuple(id.event, 0U, 0U);
  };
  std::multimap<decltype(keyOf({})), std::size_t> unpaired;
  for (std::size_t i = 0; i < b.events().size(); ++i) unpaired.emplace(keyOf(b.events()[i].id), i);

  std::vector<std::pair<std::size_t, std::size_t>> pairs;
  EventList onlyInA, onlyInB;
  for (std::size_t i = 0; i < a.events().size(); ++i) {
    const auto key = keyOf(a.events()[i].id);
    if (const auto other = unpaired.lower_bound(key); other != unpaired.end() && other->first == key) {
      pairs.emplace_back(i, unpaired.extract(other).mapped());
    } else {
      onlyInA.add(a.events()[i].id);
    }
  }
  for (const auto& [key, index] : unpaired) onlyInB.add(b.events()[index].id);
  if (!onlyInA.empty()) differences.push_back(fmt::format("only {} has {}", a.path().string(), onlyInA.text()));
  if (!onlyInB.empty()) differences.push_back(fmt::format("only {} has {}", b.path().string(), onlyInB.text()));
  if (!std::ranges::is_sorted(pairs, {}, [](const auto& pair) { return pair.second; }))
    differences.emplace_back("the events are in another order");
  return pairs;
}

}  // namespace

Comparison compareOutputs(StoredOutput& a, StoredOutput& b, const std::vector<std::string>& tables,
                          const Tolerances& tolerances) {
  Comparison result;
  const auto isWanted = [&](const std::string& table) { return std::ranges::count(tables, table) > 0; };
  const auto onlyIn = [&](int side, const std::string& what) {
    result.differences.push_back(fmt::format("only {} has the {}", (side == 0 ? a : b).path().string(), what));
  };

  std::vector<TableComparison> compared;
  for (const auto& pair : pairByName(
           a.tables(), b.tables(), [](const StoredTable& table) { return table.name(); },
           [&](const std::string& name, int side) { isWanted(name) ? onlyIn(side, "table " + name) : void(); })) {
    const StoredTable &first = a.tables()[pair.first], &second = b.tables()[pair.second];
    if (!isWanted(first.name())) continue;
    TableComparison& table = compared.emplace_back(TableComparison{first.name(), pair});
    for (const auto& columns : pairByName(
             first.info().columns, second.info().columns,
             [](const ColumnInfo& column) { return std::string(column.name); },
             [&](const std::string& name, int side) { onlyIn(side, fmt::format("column {}.{}", table.name, name)); })) {
      const ColumnInfo &x = first.info().columns[columns.first], &y = second.info().columns[columns.second];
      table.columns.emplace_back(fmt::format("{}.{}", table.name, x.name), columns, x.type, y.type, bothDescribed(a, b),
                                 tolerances);
      if (bothDescribed(a, b) && (x.type != y.type || std::string_view(x.unit) != y.unit)) {
        result.differences.push_back(fmt::format("{}.{}: it is {} in '{}' in the one and {} in '{}' in the other",
                                                 table.name, x.name, nameOf(x.type), x.unit, nameOf(y.type), y.unit));
      }
    }
  }

  for (const auto& [inA, inB] : pairEvents(a, b, result.differences)) {
    ++result.events;
    for (TableComparison& table : compared)
      table.add(a.events()[inA].id, a.read(inA, table.tables.first), b.read(inB, table.tables.second));
  }
  for (const TableComparison& table : compared) table.report(result);
  result.tables = compared.size();
  return result;
}

}  // namespace pixreco::command
