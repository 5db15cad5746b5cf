#pragma once

#include <string>
#include <vector>

#include <pixreco/framework/Module.h>

namespace pixreco::display {

/// An optional input of the display. Its columns are found by name, so a table that was stored with only some of them
/// can be drawn too.
class DrawnTable {
 public:
  struct Columns {
    std::vector<std::string> needed;
    std::vector<std::string> useful = {};  ///< The page shows them if they are there.
  };

  DrawnTable(Module* owner, const char* name, const char* help, Columns columns)
      : input_(owner, name, help, optional), name_(name), columns_(std::move(columns)) {}

  bool isDrawn() const { return input_.connected() && missingColumns().empty(); }

  /// For a table that is not drawn: the reason, as the start of a sentence.
  std::string whyNotDrawn() const;

  /// An object with an array for each column, or null if the table is not drawn.
  std::string json(const Event& event) const;

 private:
  std::vector<std::string> missingColumns() const;

  Input<AnyTable> input_;
  const char* name_;
  Columns columns_;
};

}  // namespace pixreco::display
