#pragma once

#include <deque>

#include <pixreco/framework/Module.h>

namespace pixreco {

namespace detail {
class Graph;
}

/// The writer of an output format. It declares `static constexpr const char* suffix`, and is chosen when the output
/// path ends so.
class TableWriter : public Writer {
 public:
  /// An entry of `outputs.tables`.
  struct Stored {
    Stored(TableWriter& writer, std::string tableName)
        : name(std::move(tableName)), rows(&writer, name.c_str(), "A table to store") {}

    std::string name;
    std::vector<ColumnInfo> columns;  ///< a number's one column is named after its output
    Input<AnyTable> rows;
  };

 protected:
  const std::filesystem::path& path() const { return path_; }
  const std::deque<Stored>& tables() const { return tables_; }

 private:
  friend class detail::Graph;
  std::filesystem::path path_;
  std::deque<Stored> tables_;
};

}  // namespace pixreco
