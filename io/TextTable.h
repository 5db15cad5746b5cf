#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <optional>
#include <string>
#include <vector>

namespace pixreco {

/// Reads a table of numbers from a CSV file as people save it; docs/formats.md says what that allows. Every error is
/// a std::runtime_error that names the file, the line and the cause.
class TextTable {
 public:
  struct Column {
    std::string name;
    std::optional<std::size_t> field;  ///< nothing if the file lacks it
  };

  /// The header is the first line that names all the required columns.
  TextTable(std::filesystem::path path, const std::vector<std::string>& required);

  Column column(const std::string& name) const;
  const std::vector<std::string>& columnNames() const { return names_; }

  /// Moves to the next row; false at the end.
  bool next();

  /// Whether the file has the column, and this row a value in it.
  bool has(const Column& column) const { return column.field && !fields_[*column.field].empty(); }
  std::uint64_t whole(const Column& column, std::uint64_t highest) const;
  float real(const Column& column) const;
  /// As a 64-bit integer, a float or a double, infinities and NaN included; nothing if it is not written as one.
  template <class Number>
  std::optional<Number> exact(const Column& column) const;
  /// A whole number from the line that next() has refused, if that field is intact.
  std::optional<std::uint64_t> salvage(const Column& column) const;

  std::size_t line() const { return line_; }
  std::uint64_t bytesRead() const { return bytesRead_; }

  [[noreturn]] void fail(std::string_view cause) const { failAt(line_, cause); }
  [[noreturn]] void failAt(std::size_t line, std::string_view cause) const;

 private:
  void findHeader(const std::vector<std::string>& required);
  bool readLine(bool quotesSpanLines);
  void split();
  const std::string& text(const Column& column) const;

  std::filesystem::path path_;
  std::uint64_t bytesRead_ = 0;
  std::ifstream stream_;
  std::size_t line_ = 0, nextLine_ = 1, headerLine_ = 0;
  char separator_ = ',';
  std::string text_;
  std::vector<std::string> names_, header_, fields_;  // the header is the names in lower case
};

}  // namespace pixreco
