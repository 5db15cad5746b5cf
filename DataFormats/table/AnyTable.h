#pragma once

#include <string>

#include <pixreco/DataFormats/table/HostTable.h>

namespace pixreco {

/// Whether they have the same name and columns. A number's one column may have any name.
bool isSameTable(const TableInfo& a, const TableInfo& b);

namespace detail {
/// The first way in which `a` differs from `b`, in words. It is empty if they are the same table.
std::string describeDifference(const TableInfo& a, const TableInfo& b);
}  // namespace detail

/// Rows of a table on the host, for code that does not know its type.
class AnyTable {
 public:
  AnyTable(const TableInfo& info, detail::Extent extent) : info_(&info), extent_(extent) {}

  const TableInfo& info() const { return *info_; }
  std::uint32_t rows() const { return extent_.rows; }

  std::span<const std::byte> bytes(std::size_t column) const {
    PIXRECO_DETAIL_CHECK_RANGE(column, 1, info_->columns.size(), "column", info_->name);
    const ColumnInfo& info = info_->columns[column];
    return {extent_.column(info.before, info.width), std::size_t{rows()} * info.width};
  }

  /// Calls `use` with a column's values, as a std::span of their own type.
  template <class Use>
  decltype(auto) visit(std::size_t column, Use use) const {
    const std::byte* values = bytes(column).data();
    return visitType(info_->columns[column].type, [&]<class T>(T) -> decltype(auto) {
      return use(std::span(reinterpret_cast<const T*>(values), rows()));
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

  /// Existing rows are kept, and new ones are uninitialised.
  void resize(std::size_t rows) const { storage_->resize(rows); }

  std::span<std::byte> bytes(std::size_t column) const {
    const std::span<const std::byte> values = view().bytes(column);
    return {const_cast<std::byte*>(values.data()), values.size()};
  }

 private:
  detail::HostStorage* storage_;
};

}  // namespace pixreco
