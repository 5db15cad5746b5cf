#pragma once

#include <pixreco/DataFormats/table/HostTable.h>

namespace pixreco {

/// Calls `use` with a zero of a column's type.
template <class Use>
decltype(auto) visitType(ColumnType type, Use use) {
  // clang-format off
  switch (type) {
    case ColumnType::Bool:   return use(bool{});
    case ColumnType::Int8:   return use(std::int8_t{});
    case ColumnType::UInt8:  return use(std::uint8_t{});
    case ColumnType::Int16:  return use(std::int16_t{});
    case ColumnType::UInt16: return use(std::uint16_t{});
    case ColumnType::Int32:  return use(std::int32_t{});
    case ColumnType::UInt32: return use(std::uint32_t{});
    case ColumnType::Int64:  return use(std::int64_t{});
    case ColumnType::UInt64: return use(std::uint64_t{});
    case ColumnType::Float:  return use(float{});
    case ColumnType::Double: break;
  }
  // clang-format on
  return use(double{});
}

/// As the manual and the provenance spell it.
constexpr const char* nameOf(ColumnType type) {
  constexpr const char* names[] = {"bool", "i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64", "f32", "f64"};
  return names[static_cast<int>(type)];
}

/// Whether they have the same name and columns. A number's one column may have any name.
bool isSameTable(const TableInfo& a, const TableInfo& b);

/// Rows of a table on the host, for code that does not know its type.
class AnyTable {
 public:
  AnyTable(const TableInfo& info, detail::Extent extent) : info_(&info), extent_(extent) {}

  const TableInfo& info() const { return *info_; }
  std::uint32_t rows() const { return extent_.rows; }

  std::span<const std::byte> bytes(std::size_t column) const {
    const ColumnInfo& info = info_->columns[column];
    return {extent_.column(info.before, info.width), std::size_t{rows()} * info.width};
  }

  /// Calls `use` with a column's values, as a std::span of their own type.
  template <class Use>
  decltype(auto) visit(std::size_t column, Use use) const {
    return visitType(info_->columns[column].type, [&]<class T>(T) -> decltype(auto) {
      return use(std::span(reinterpret_cast<const T*>(bytes(column).data()), rows()));
    });
  }

  friend detail::Extent extentOf(const AnyTable& table) { return table.extent_; }

 private:
  const TableInfo* info_;
  detail::Extent extent_;
};

/// Fills one event's table, for code that does not know its type.
class AnyTableBuilder {
 public:
  explicit AnyTableBuilder(detail::HostStorage& storage) : storage_(&storage) {}

  AnyTable view() const { return {storage_->info(), storage_->open()}; }

  /// Keeps the rows that there are; new ones are uninitialised.
  void resize(std::size_t rows) const { storage_->resize(rows); }

  std::span<std::byte> bytes(std::size_t column) const {
    const std::span<const std::byte> values = view().bytes(column);
    return {const_cast<std::byte*>(values.data()), values.size()};
  }

 private:
  detail::HostStorage* storage_;
};

}  // namespace pixreco
