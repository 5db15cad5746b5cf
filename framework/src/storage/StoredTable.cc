#include <pixreco/framework/OutputFormat.h>

namespace pixreco {

struct StoredTable::Contents {
  std::string name, typeName;
  std::vector<Column> texts;
  std::vector<ColumnInfo> columns = {};
  TableInfo info = {};
};

StoredTable::StoredTable(std::string name, std::string typeName, std::vector<Column> columns) {
  if (columns.empty()) throw std::runtime_error("the table " + name + " has no columns");
  const auto contents = std::make_shared<Contents>(Contents{std::move(name), std::move(typeName), std::move(columns)});
  std::uint32_t before = 0;
  for (const Column& column : contents->texts) {
    const std::uint32_t width = visitType(column.type, [](auto value) { return sizeof value; });
    contents->columns.push_back(
        {column.name.c_str(), column.unit.c_str(), column.meaning.c_str(), column.type, width, before});
    before += width;
  }
  contents->info = {contents->typeName.c_str(), contents->columns};
  contents_ = contents;
}

const std::string& StoredTable::name() const { return contents_->name; }
const TableInfo& StoredTable::info() const { return contents_->info; }

}  // namespace pixreco
