#pragma once

#include <pixreco/DataFormats/Table.h>

namespace pixreco {

/// Rows of a table on the host, for code that does not know its type.
class AnyTable {
 public:
  AnyTable(const TableInfo& info, detail::Extent extent) : info_(&info), extent_(extent) {}

  const TableInfo& info() const { return *info_; }
  std::uint32_t rows() const { return extent_.rows; }

  /// Calls `use` with a column's values, as a std::span of their own type.
  template <class Use>
  decltype(auto) visit(std::size_t column, Use use) const {
    const ColumnInfo& info = info_->columns[column];
    const auto as = [&]<class T>(T) {
      return use(std::span(reinterpret_cast<const T*>(extent_.column(info.before, info.width)), rows()));
    };
    // clang-format off
    switch (info.type) {
      case ColumnType::Bool:   return as(bool{});
      case ColumnType::Int8:   return as(std::int8_t{});
      case ColumnType::UInt8:  return as(std::uint8_t{});
      case ColumnType::Int16:  return as(std::int16_t{});
      case ColumnType::UInt16: return as(std::uint16_t{});
      case ColumnType::Int32:  return as(std::int32_t{});
      case ColumnType::UInt32: return as(std::uint32_t{});
      case ColumnType::Int64:  return as(std::int64_t{});
      case ColumnType::UInt64: return as(std::uint64_t{});
      case ColumnType::Float:  return as(float{});
      case ColumnType::Double: break;
    }
    // clang-format on
    return as(double{});
  }

 private:
  const TableInfo* info_;
  detail::Extent extent_;
};

}  // namespace pixreco
