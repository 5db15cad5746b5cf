#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include <pixreco/io/TextTable.h>

namespace pixreco::detail {

/// A number without a sign or an exponent: 12.50 has the digits 1250 and two decimals.
struct PlainNumber {
  std::uint64_t digits = 0;
  std::uint32_t decimals = 0;

  long double value() const;
};

/// A short cut through the rows of a TextTable, several times faster than its next().
///
/// It takes only a plain row: one line that has all its fields, no quotation marks, and a PlainNumber in each column
/// that is read. Anything else is left to next(), which knows every rule and has the messages.
class PlainRows {
 public:
  /// `fields` are those of the columns to read.
  PlainRows(TextTable& table, const std::vector<std::size_t>& fields);

  /// Reads the numbers of the next line, but does not move on. Returns false if that is no plain row, and now and
  /// then for one that is.
  bool peek();

  /// After peek() has succeeded: the number in a field, and the row's line.
  const PlainNumber& operator[](std::size_t field) const { return fields_[field].number; }
  std::size_t line() const { return lines_->nextPosition().line; }

  /// Moves past the row that peek() has read.
  void pass() { lines_->skipLine(lineBytes_); }

 private:
  struct Field {
    bool isRead = false;
    PlainNumber number;
  };

  const char* skipText(const char* letter) const;

  TextLines* lines_;
  char separator_;
  std::array<bool, 256> endsText_{};  // For each byte, whether a field that is not read stops at it.
  std::vector<Field> fields_;
  std::size_t lineBytes_ = 0;
};

}  // namespace pixreco::detail
