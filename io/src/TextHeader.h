#pragma once

#include <optional>
#include <string>
#include <vector>

#include <pixreco/io/detail/TextLines.h>

namespace pixreco::detail {

/// The line of a text table that names its columns.
struct TextHeader {
  /// Finds the header near the top of the file, and leaves `lines` just after it. Throws if no line names all the
  /// required columns.
  static TextHeader find(TextLines& lines, const std::vector<std::string>& required);

  /// The header of a file that has none. Leaves `lines` just before the first row.
  static TextHeader given(TextLines& lines, const std::vector<std::string>& required,
                          const std::vector<std::string>& names);

  /// The first column with this name, in any letter case.
  std::optional<std::size_t> fieldOf(const std::string& name) const;

  /// A column whose name differs from this one only by a unit or by marks between its words, such as `z_cm` from `z`.
  std::optional<std::size_t> fieldResembling(const std::string& name) const;

  std::size_t line = 1;
  char separator = ',';
  std::vector<std::string> names;
  std::vector<std::string> lowerCaseNames;
  std::vector<std::size_t> requiredFields;  ///< In rising order.
};

}  // namespace pixreco::detail
