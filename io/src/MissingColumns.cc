#include <fmt/format.h>

#include <algorithm>

#include <pixreco/io/detail/MissingColumns.h>

namespace pixreco::detail {
namespace {

std::string listOfColumns(const std::vector<std::string>& names) {
  constexpr std::size_t mostListed = 50;
  constexpr std::size_t longestName = 60;
  if (names.empty()) return "no line names any columns";
  std::string list = "its columns are ";
  for (std::size_t i = 0; i < std::min(names.size(), mostListed); ++i)
    list += fmt::format("{}'{}'", i > 0 ? ", " : "", names[i].substr(0, longestName));
  if (names.size() > mostListed) list += fmt::format(" and {} more", names.size() - mostListed);
  return list;
}

}  // namespace

MissingColumns::MissingColumns(const std::string& what, std::vector<std::string> columnsOfTable)
    : std::runtime_error(what + "; " + listOfColumns(columnsOfTable)), present(std::move(columnsOfTable)) {}

}  // namespace pixreco::detail
