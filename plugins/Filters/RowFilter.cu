#include <fmt/format.h>
#include <fmt/ranges.h>

#include <limits>

#include <pixreco/framework/Module.h>

namespace pixreco {
namespace {

/// The values that one column may have. Both ends are included.
struct ColumnRange {
  static ColumnRange read(const Setting& entry) {
    ColumnRange range{entry.key()};
    if (entry.isMap()) {
      entry.allowOnly({"min", "max"});
      if (const Setting* min = entry.find("min")) range.min = min->as<double>();
      if (const Setting* max = entry.find("max")) range.max = max->as<double>();
    } else if (entry.isList() && entry.items().size() == 2) {
      range.min = entry.items()[0].as<double>();
      range.max = entry.items()[1].as<double>();
    } else {
      entry.fail("expected [min, max], {min: X} or {max: X}");
    }
    if (range.min > range.max) entry.fail("its min is above its max, so no row could pass");
    return range;
  }

  /// For a float the ends are rounded as the value was, so that a stored 0.1 is within [0.1, 0.1].
  bool has(float value) const { return static_cast<float>(min) <= value && value <= static_cast<float>(max); }

  template <class Number>
  bool has(Number value) const {
    return min <= static_cast<double>(value) && static_cast<double>(value) <= max;
  }

  std::string column;
  double min = -std::numeric_limits<double>::infinity();
  double max = std::numeric_limits<double>::infinity();
};

struct ColumnRanges {
  static ColumnRanges read(const Setting& map) {
    ColumnRanges ranges;
    for (const Setting& entry : map.entries()) ranges.all.push_back(ColumnRange::read(entry));
    return ranges;
  }

  std::string text() const {
    std::vector<std::string> entries;
    for (const ColumnRange& range : all)
      entries.push_back(fmt::format("{}: [{}, {}]", range.column, range.min, range.max));
    return fmt::format("{{{}}}", fmt::join(entries, ", "));
  }

  std::vector<ColumnRange> all;
};

}  // namespace

class RowFilter : public Filter {
 public:
  Input<AnyTable> table{this, "table", "The table whose rows are counted; a number is one row with the column `value`"};
  Parameter<ColumnRanges> where{this, "where", ColumnRanges(),
                                "Count only the rows within these ranges, as in {pt: {min: 2}, eta: [-2.4, 2.4]}"};
  Parameter<std::optional<std::uint32_t>> minRows{
      this, "minRows", std::nullopt,
      "The fewest such rows with which an event passes; by default 1, or 0 with maxRows"};
  Parameter<std::optional<std::uint32_t>> maxRows{this, "maxRows", std::nullopt, "The most such rows"};

  void beginJob(const JobInfo& /*job*/) override {
    most_ = maxRows->value_or(UINT32_MAX);
    fewest_ = minRows->value_or(maxRows->has_value() ? 0 : 1);
    if (fewest_ > most_) maxRows.fail("it is below minRows, so no event could pass");
    for (const ColumnRange& range : where->all) columns_.push_back(findColumn(range.column));

    // A GPU job then copies only these columns to the host. An empty list would stand for all.
    std::vector<std::uint32_t>& needed = declarationsOf(*this).inputs.front()->columns;
    needed = columns_;
    if (needed.empty()) needed.push_back(0);
  }

  void produce(Event& event) const {
    const AnyTable rows = event[table];
    std::vector<std::uint8_t>& isWithin = event[isWithin_];
    isWithin.assign(rows.rows(), 1);
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      const ColumnRange& range = where->all[i];
      rows.visit(columns_[i], [&](auto values) {
        for (std::size_t row = 0; row < values.size(); ++row) {
          if (!range.has(values[row])) isWithin[row] = 0;
        }
      });
    }
    const auto count = static_cast<std::uint32_t>(std::ranges::count(isWithin, 1));
    event.put(accept, fewest_ <= count && count <= most_);
  }

 private:
  std::uint32_t findColumn(const std::string& name) const {
    std::vector<std::string> names;
    for (const ColumnInfo& column : table.info().columns) names.emplace_back(column.name);
    const auto found = std::ranges::find(names, name);
    if (found != names.end()) return found - names.begin();
    settingOf(where).at(name).fail(
        fmt::format("{} has no such column; it has {}", table.info().name, fmt::join(names, ", ")));
  }

  Scratch<std::vector<std::uint8_t>> isWithin_{this};
  std::vector<std::uint32_t> columns_;  // There is one for each range.
  std::uint32_t fewest_ = 0;
  std::uint32_t most_ = 0;
};
PIXRECO_MODULE(RowFilter, "Passes the events in which enough rows of a table are within given ranges");

}  // namespace pixreco
