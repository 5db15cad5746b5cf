#include "RecordPixels.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include <pixreco/framework/detail/FormatFunction.h>
#include <pixreco/io/detail/MissingColumns.h>

namespace pixreco::input {
namespace {

constexpr std::uint64_t recordsInRead = 8192;

std::vector<std::string> missingFrom(const RecordFile::Table& table, const PixelFormat& format) {
  std::vector<std::string> missing = format.requiredNames();
  std::erase_if(missing, [&](const std::string& name) { return findColumn(table.columns, name).has_value(); });
  return missing;
}

[[noreturn]] void failChoosing(const PixelFile& file, std::string_view cause,
                               const std::vector<RecordFile::Table>& tables) {
  std::vector<std::string> names;
  for (const RecordFile::Table& table : tables) names.push_back(table.name);
  throw std::runtime_error(fmt::format("{}: {}; choose one of {} with --set source.table=NAME", file.path.string(),
                                       cause, fmt::join(names, ", ")));
}

/// The table that the configuration names, or else the only one that has the required columns.
RecordFile::Table chooseTable(const PixelFile& file, const std::vector<RecordFile::Table>& all,
                              const PixelFormat& format) {
  // By default pandas writes no table, or one that has all columns in an array.
  const auto hasUnnamedColumns = [&](const RecordFile::Table& table) {
    return findColumn(table.columns, "values_block_0") && !missingFrom(table, format).empty();
  };
  if (std::ranges::all_of(all, hasUnnamedColumns)) {
    throw std::runtime_error(
        fmt::format("{}: this HDF5 file has no table of records with named columns; pandas writes one with "
                    "to_hdf(format='table', data_columns=True)",
                    file.path.string()));
  }
  std::vector<RecordFile::Table> tables = all;
  if (format.table) {
    const std::string wanted = format.table->starts_with('/') ? *format.table : '/' + *format.table;
    std::erase_if(tables, [&](const RecordFile::Table& table) { return table.name != wanted; });
    if (tables.empty()) failChoosing(file, "it has no table " + wanted, all);
  }

  // If several tables lack as many columns, the hits are likely to be the longest.
  const auto isLikelier = [&](const RecordFile::Table& a, const RecordFile::Table& b) {
    const std::size_t missingInA = missingFrom(a, format).size();
    const std::size_t missingInB = missingFrom(b, format).size();
    if (missingInA != missingInB) return missingInA < missingInB;
    return a.records > b.records;
  };
  RecordFile::Table nearest = std::ranges::min(tables, isLikelier);
  if (const std::vector<std::string> missing = missingFrom(nearest, format); !missing.empty()) {
    throw detail::MissingColumns(fmt::format("{}: the table {} lacks the column{} {}", file.path.string(), nearest.name,
                                             missing.size() > 1 ? "s" : "", fmt::join(missing, ", ")),
                                 nearest.columns);
  }
  std::erase_if(tables, [&](const RecordFile::Table& table) { return !missingFrom(table, format).empty(); });
  if (tables.size() > 1) failChoosing(file, "several of its tables could be the pixels", tables);
  return nearest;
}

}  // namespace

RecordPixels::RecordPixels(PixelFile& file, const PixelFormat& format)
    : PixelTable(file, format), fileBytes_(std::filesystem::file_size(file.path)) {
  void* function = detail::functionOfFormat(".h5", "pixrecoOpenRecordFile");
  const auto openRecordFile = reinterpret_cast<decltype(&pixrecoOpenRecordFile)>(function);
  openRecordFile(file.path, records_);
  table_ = chooseTable(file, records_->tables(), format);
  file.hdf5Table = table_.name;

  locateColumns();
  std::vector<std::size_t> chosen;
  for (const auto& [quantity, column] : columns_) {
    placeInRecord_[quantity] = chosen.size();
    chosen.push_back(column);
  }
  records_->choose(table_, chosen);
}

bool RecordPixels::next() {
  if (given_ == table_.records) return false;
  if (given_ % recordsInRead == 0) {
    values_.resize(std::min(recordsInRead, table_.records - given_) * columns_.size());
    records_->read(given_, values_);
  }
  ++given_;
  readRow(given_ - 1);
  return true;
}

std::optional<std::string> RecordPixels::ignoredColumnsNote() const {
  std::vector<std::string> ignored = table_.columns;
  for (const auto& [quantity, column] : columns_) std::erase(ignored, table_.columns[column]);
  if (ignored.empty()) return std::nullopt;
  return fmt::format("{}:{}: ignoring the column{} '{}'", row_.file->path.string(), table_.name,
                     ignored.size() > 1 ? "s" : "", fmt::join(ignored, "', '"));
}

std::uint64_t RecordPixels::bytesRead() const {
  const double share = static_cast<double>(given_) / static_cast<double>(std::max<std::uint64_t>(table_.records, 1));
  return static_cast<std::uint64_t>(share * static_cast<double>(fileBytes_));
}

long double RecordPixels::valueOf(Quantity quantity) const {
  const std::size_t record = (given_ - 1) % recordsInRead;
  return values_[record * columns_.size() + placeInRecord_.at(quantity)];
}

long double RecordPixels::real(Quantity quantity) const {
  const long double value = valueOf(quantity);
  if (!std::isfinite(value)) failValue(quantity, "is not a number");
  return value;
}

std::uint64_t RecordPixels::whole(Quantity quantity, std::uint64_t highest) const {
  const long double value = real(quantity);
  if (value < 0) failValue(quantity, "is negative");
  if (value > highest) failValue(quantity, fmt::format("is above {}", highest));
  const auto number = static_cast<std::uint64_t>(value);
  if (number != value) failValue(quantity, "is not a whole number");
  return number;
}

void RecordPixels::failValue(Quantity quantity, std::string_view cause) const {
  const std::string& name = table_.columns[columns_.at(quantity)];
  row_.file->failAt(row_.line,
                    fmt::format("{} is '{}', which {}", name, static_cast<double>(valueOf(quantity)), cause));
}

}  // namespace pixreco::input
