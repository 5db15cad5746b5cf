#pragma once

#include "Comparison.h"
#include "EventPairing.h"

namespace pixreco::command {

/// Compares one column of a table in two outputs, event after event.
class ColumnComparison {
 public:
  struct Column {
    std::size_t index;
    ColumnType type;
  };

  /// `name` is TABLE.COLUMN. `typed` is false if one of the outputs is plain text, which has no types of its own.
  ColumnComparison(std::string name, Column inA, Column inB, bool typed, const Tolerances& tolerances);

  /// The two tables have the same number of rows.
  void add(const EventId& id, const AnyTable& a, const AnyTable& b);
  void report(Comparison& comparison) const;

 private:
  std::vector<long double> valuesOf(const AnyTable& table, std::size_t column) const;
  std::optional<long double> distanceBeyondTolerance(long double a, long double b) const;

  std::string name_;
  Column inA_;
  Column inB_;
  bool asFloats_;  // Text beside a column of floats is rounded to floats.
  double absoluteTolerance_ = 0;
  double relativeTolerance_ = 0;

  std::uint64_t values_ = 0;
  std::uint64_t differing_ = 0;
  EventList events_;
  long double largestDistance_ = 0;
  std::string placeOfLargest_;
};

}  // namespace pixreco::command
