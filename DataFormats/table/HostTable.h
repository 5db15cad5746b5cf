#pragma once

#include <memory_resource>
#include <utility>

#include <pixreco/DataFormats/table/Table.h>

namespace pixreco {

namespace detail {

/// A table's buffer on the host, which grows at its end. It holds the events of a batch one after another.
/// Rows are added to the last of them, which is called open.
class HostStorage {
 public:
  /// There is always room for this many rows past the end, so that vector loops need no remainder.
  static constexpr std::uint32_t spareRows = 32;

  explicit HostStorage(const TableInfo& info, std::pmr::memory_resource* memory = std::pmr::new_delete_resource())
      : info_(&info), memory_(memory) {}
  HostStorage(HostStorage&& other) noexcept
      : info_(other.info_), memory_(other.memory_), open_(std::exchange(other.open_, {})) {}
  HostStorage& operator=(HostStorage&& other) noexcept;
  ~HostStorage() { clear(); }

  const TableInfo& info() const { return *info_; }
  Extent open() const { return open_; }

  /// Sets the number of rows of the open event. Existing rows are kept.
  Extent resize(std::size_t rows) {
    if (open_.first + rows + spareRows > open_.capacity) grow(open_.first + rows);
    open_.rows = static_cast<std::uint32_t>(rows);
    return open_;
  }

  /// Ends the open event and begins an empty one. Returns the rows of all events so far.
  std::uint32_t close() {
    open_.first += open_.rows;
    open_.rows = 0;
    return open_.first;
  }

  /// Frees the buffer. The next one starts with the same capacity, so that it need not grow step by step again.
  void clear() noexcept;

 private:
  void grow(std::size_t rows);

  const TableInfo* info_;
  std::pmr::memory_resource* memory_;
  Extent open_;
  std::uint32_t lastCapacity_ = 0;
};

}  // namespace detail

/// Fills one event's table on the host. Growing it invalidates earlier views.
template <class T>
class TableBuilder {
 public:
  explicit TableBuilder(detail::HostStorage& storage) : storage_(&storage) {}

  std::uint32_t rows() const { return storage_->open().rows; }
  View<T> view() const { return View<T>(storage_->open()); }

  /// Existing rows are kept, and new ones are uninitialised.
  View<T> resize(std::size_t count) const { return View<T>(storage_->resize(count)); }

  void append(const typename T::Row& row) const {
    const std::uint32_t last = rows();
    resize(std::size_t{last} + 1).set(last, row);
  }

 private:
  detail::HostStorage* storage_;
};

/// Owns one event's table on the host, outside the framework.
template <Table T>
class HostTable {
 public:
  HostTable() = default;
  explicit HostTable(std::pmr::memory_resource& memory) : storage_(T::info, &memory) {}
  HostTable(std::initializer_list<typename T::Row> rows) {
    for (const auto& row : rows) builder().append(row);
  }

  std::uint32_t rows() const { return storage_.open().rows; }
  View<const T> view() const { return View<const T>(storage_.open()); }
  TableBuilder<T> builder() { return TableBuilder<T>(storage_); }

 private:
  detail::HostStorage storage_{T::info};
};

}  // namespace pixreco
