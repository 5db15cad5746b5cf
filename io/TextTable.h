#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <pixreco/io/detail/TextLines.h>

namespace pixreco {

namespace detail {
class PlainRows;
struct TextHeader;
}  // namespace detail

/// Reads a table of numbers from a CSV file as people save it; docs/formats.md says what that allows. Every error is
/// a std::runtime_error that names the file, the place and the cause.
class TextTable {
 public:
  struct Column {
    std::string name;
    std::optional<std::size_t> field;  ///< Nothing if the file lacks the column.
  };

  /// Where a row begins: its `byte` and its `line`.
  using Position = detail::TextPosition;

  /// The header is the line near the top that names all the required columns.
  TextTable(std::filesystem::path path, const std::vector<std::string>& required);
  /// For a file without a header, whose columns have these names. Text above its first row of numbers is passed over.
  TextTable(std::filesystem::path path, const std::vector<std::string>& required,
            const std::vector<std::string>& names);

  // The current row's fields are views of this object's buffer, so a copy would read the original's.
  TextTable(const TextTable&) = delete;
  TextTable& operator=(const TextTable&) = delete;
  TextTable(TextTable&&) = default;
  TextTable& operator=(TextTable&&) = default;
  ~TextTable() = default;

  /// Throws if the name is there twice, or if it is missing and another column's name is nearly the same.
  Column column(const std::string& name) const;
  const std::vector<std::string>& columnNames() const;
  /// A sentence for the user that names the columns which were neither required nor asked for, if there are any.
  std::optional<std::string> ignoredColumnsNote() const;

  /// Moves to the next row. Returns false at the end.
  bool next();

  /// The current row's position, or the end's after the last row.
  Position position() const { return lines_.position(); }
  /// The next call of next() gives the row that begins here.
  void seek(Position position);

  /// Whether the file has the column, and this row a value in it.
  bool has(const Column& column) const;
  /// These take a whole number in any spelling, such as 8 or 8.0.
  std::uint64_t whole(const Column& column, std::uint64_t highest) const;
  std::int64_t signedWhole(const Column& column, std::int64_t lowest, std::int64_t highest) const;
  /// Takes 1 and 0, true and false, or yes and no.
  bool boolean(const Column& column) const;
  /// Takes a finite number, with a decimal point or a decimal comma.
  float real(const Column& column) const;
  /// Like real(), but it keeps 19 digits, as a time stamp may need.
  long double preciseReal(const Column& column) const;
  /// As a 64-bit integer, a float or a double, infinities and NaN included. Nothing if it is not written as one.
  template <class Number>
  std::optional<Number> exact(const Column& column) const;
  /// A whole number from the row that next() has refused, if that field is intact and the row has only one line.
  std::optional<std::uint64_t> salvage(const Column& column) const;

  std::size_t line() const { return position().line; }
  std::uint64_t bytesRead() const { return lines_.bytesRead(); }

  [[noreturn]] void fail(std::string_view cause) const { failAt(line(), cause); }
  [[noreturn]] void failAt(std::size_t line, std::string_view cause) const { lines_.failAt(line, cause); }

 private:
  friend class detail::PlainRows;

  bool isRead(std::size_t field) const;
  bool splitRow();
  bool isComment();
  void splitWithQuotedLines();
  void checkNoRowIsQuoted() const;
  void checkFieldCount() const;
  [[noreturn]] void failFieldCount() const;
  [[noreturn]] void failValue(const Column& column, std::string_view cause) const;

  std::string_view text(const Column& column) const;
  template <class Real>
  Real finiteReal(const Column& column) const;
  long double wholeInAnySpelling(const Column& column, long double lowest, long double highest) const;

  detail::TextLines lines_;
  std::shared_ptr<const detail::TextHeader> header_;
  std::vector<std::string_view> fields_;
  mutable std::vector<bool> askedFor_;  // For each field, whether column() has given it out.
};

}  // namespace pixreco
