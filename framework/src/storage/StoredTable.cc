#include <pixreco/framework/OutputFormat.h>

namespace pixreco {

/// `info` points into the other members, so these never move.
struct StoredTable::Contents {
  std::string name;
  std::string typeName;
  std::vector<Column> texts;
  std::vector<ColumnInfo> columns = {};
  TableInfo info = {};
  std::shared_ptr<const Contents> fullTable = {};  // has the texts, if this table has only some of its columns
};

StoredTable::StoredTable(std::string name, std::string typeName, std::vector<Column> columns) {
  if (columns.empty()) throw std::runtime_error("the table " + name + " has no columns");
  const auto contents = std::make_shared<Contents>(Contents{std::move(name), std::move(typeName), std::move(columns)});
  std::uint32_t before = 0;
  for (const Column& column : contents->texts) {
    const std::uint32_t width = traitsOf(column.type).width;
    contents->columns.push_back(
        {column.name.c_str(), column.unit.c_str(), column.meaning.c_str(), column.type, width, before});
    before += width;
  }
  contents->info = {contents->typeName.c_str(), contents->columns};
  contents_ = contents;
}

const std::string& StoredTable::name() const { return contents_->name; }
const TableInfo& StoredTable::info() const { return contents_->info; }

StoredTable StoredTable::withColumns(std::span<const std::uint32_t> columns) const {
  if (columns.empty()) throw std::runtime_error("the table " + name() + " has no columns");
  const auto contents = std::make_shared<Contents>(Contents{name(), contents_->typeName, {}});
  contents->fullTable = contents_;
  for (const std::uint32_t column : columns) contents->columns.push_back(contents_->columns.at(column));
  contents->info = {contents->typeName.c_str(), contents->columns};
  StoredTable picked = *this;
  picked.contents_ = contents;
  return picked;
}

}  // namespace pixreco
