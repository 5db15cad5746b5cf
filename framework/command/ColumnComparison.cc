#include "ColumnComparison.h"

#include <fmt/format.h>

#include <cmath>

namespace pixreco::command {
namespace {

bool isFloatingPoint(ColumnType type) { return traitsOf(type).kind == NumberKind::FloatingPoint; }

double toleranceFor(const std::string& column, bool floatingPoint, const std::map<std::string, double>& given) {
  if (given.contains(column)) return given.at(column);
  if (floatingPoint && given.contains("")) return given.at("");
  return 0;
}

std::string valueText(const AnyTable& table, std::size_t column, std::size_t row) {
  // The plus sign turns a bool into a number.
  return table.visit(column, [&](auto values) { return fmt::to_string(+values[row]); });
}

}  // namespace

ColumnComparison::ColumnComparison(std::string name, Column inA, Column inB, bool typed, const Tolerances& tolerances)
    : name_(std::move(name)),
      inA_(inA),
      inB_(inB),
      asFloats_(!typed && (inA.type == ColumnType::Float || inB.type == ColumnType::Float)) {
  const bool floatingPoint = isFloatingPoint(inA.type) || isFloatingPoint(inB.type);
  absoluteTolerance_ = toleranceFor(name_, floatingPoint, tolerances.absolute);
  relativeTolerance_ = toleranceFor(name_, floatingPoint, tolerances.relative);
}

/// A long double holds every value of every type of column.
std::vector<long double> ColumnComparison::valuesOf(const AnyTable& table, std::size_t column) const {
  std::vector<long double> all;
  table.visit(column, [&](auto values) {
    for (const auto value : values)
      all.push_back(asFloats_ ? static_cast<float>(value) : static_cast<long double>(value));
  });
  return all;
}

/// Gives nothing if the values count as equal. Two NaNs do, and a NaN is infinitely far from any number.
std::optional<long double> ColumnComparison::distanceBeyondTolerance(long double a, long double b) const {
  if (a == b || (std::isnan(a) && std::isnan(b))) return std::nullopt;
  const long double distance = std::abs(a - b);
  if (!std::isfinite(distance)) return INFINITY;
  const long double tolerance = absoluteTolerance_ + relativeTolerance_ * std::max(std::abs(a), std::abs(b));
  if (distance <= tolerance) return std::nullopt;
  return distance;
}

void ColumnComparison::add(const EventId& id, const AnyTable& a, const AnyTable& b) {
  values_ += a.rows();
  if (inA_.type == inB_.type && std::ranges::equal(a.bytes(inA_.index), b.bytes(inB_.index))) return;

  const std::vector<long double> valuesInA = valuesOf(a, inA_.index);
  const std::vector<long double> valuesInB = valuesOf(b, inB_.index);
  const std::uint64_t differingBefore = differing_;
  for (std::size_t row = 0; row < valuesInA.size(); ++row) {
    const std::optional<long double> distance = distanceBeyondTolerance(valuesInA[row], valuesInB[row]);
    if (!distance) continue;
    ++differing_;
    if (*distance <= largestDistance_) continue;
    largestDistance_ = *distance;
    placeOfLargest_ = fmt::format("event {}, row {}: {} and {}", id.event, row, valueText(a, inA_.index, row),
                                  valueText(b, inB_.index, row));
  }
  if (differing_ > differingBefore) events_.add(id);
}

void ColumnComparison::report(Comparison& comparison) const {
  comparison.values += values_;
  if (differing_ == 0) return;
  comparison.differences.push_back(fmt::format("{}: {} of {} values differ, in {}; at most by {:.6g}, at {}", name_,
                                               differing_, values_, events_.text(),
                                               static_cast<double>(largestDistance_), placeOfLargest_));
}

}  // namespace pixreco::command
