#pragma once

#include <pixreco/CUDAUtilities/Buffer.h>
#include <pixreco/DataFormats/table/BatchView.h>
#include <pixreco/DataFormats/table/detail/TableCopy.h>

namespace pixreco {

/// Owns an array in pinned memory.
template <class T>
class PinnedArray {
 public:
  PinnedArray() = default;
  explicit PinnedArray(std::size_t count) : buffer_(Memory::Pinned, count * sizeof(T)) {}

  /// Enqueues a copy of device memory.
  PinnedArray(const T* device, std::size_t count, cudaStream_t stream) : PinnedArray(count) {
    gpu::copyAsync(get(), device, buffer_.size(), stream);
  }

  T* get() const { return reinterpret_cast<T*>(buffer_.data()); }
  T& operator[](std::size_t i) const { return get()[i]; }
  std::size_t size() const { return buffer_.size() / sizeof(T); }

 private:
  Buffer buffer_;
};

/// Owns a copy of a device table in pinned memory.
template <Table T>
class PinnedTable {
 public:
  /// Enqueues the copy.
  PinnedTable(View<const T> device, cudaStream_t stream)
      : capacity_(detail::capacityFor(device.rows())),
        rows_(device.rows()),
        buffer_(Memory::Pinned, capacity_ * T::info.rowBytes()) {
    detail::copyRowsAsync(T::info, view().extent_, device.extent_, stream);
  }

  View<const T> view() const { return View<const T>({buffer_.data(), capacity_, 0, rows_}); }

 private:
  std::uint32_t capacity_;
  std::uint32_t rows_;
  Buffer buffer_;
};

/// Owns one event's table on the GPU, outside the framework.
template <Table T>
class DeviceTable {
 public:
  DeviceTable() = default;

  /// The table has this many rows, unless a kernel lays it out with fewer.
  DeviceTable(std::uint64_t rows, cudaStream_t stream)
      : capacity_(detail::capacityFor(rows)),
        buffer_(Memory::Device, columnsStart + capacity_ * T::info.rowBytes()),
        offsets_(offsetEntries) {
    offsets_[0] = 0;
    offsets_[1] = static_cast<std::uint32_t>(rows);  // where the one event ends
    offsets_[2] = static_cast<std::uint32_t>(rows);  // the rows that were asked for
    gpu::copyAsync(buffer_.data(), offsets_.get(), offsetBytes, stream);
  }

  /// Makes a table with a row for each row of another, even if only the GPU knows that number yet.
  template <class Other>
  static DeviceTable like(const DeviceTable<Other>& other, cudaStream_t stream) {
    const detail::BatchExtent model = other.batch().extent_;
    DeviceTable table(model.capacity, stream);
    if (model.offsets == nullptr) return table;
    gpu::copyAsync(table.buffer_.data(), model.offsets, offsetBytes, stream);
    table.fetchRowsAsync(stream);
    return table;
  }

  /// If a kernel decides the number of rows, this is valid only after the stream has been synchronised.
  std::uint32_t rows() const { return offsets_.size() > 0 ? offsets_[1] : 0; }

  /// A view for kernels, with the number of rows that the host knows. batch() has the number that the GPU knows.
  View<T> view() { return View<T>({batch().extent_.data, capacity_, 0, rows()}); }
  View<const T> view() const { return const_cast<DeviceTable*>(this)->view(); }

  /// The table as a batch of one event.
  BatchView<T> batch() {
    if (buffer_.data() == nullptr) return BatchView<T>({.events = 1});
    auto* offsets = reinterpret_cast<std::uint32_t*>(buffer_.data());
    return BatchView<T>({buffer_.data() + columnsStart, offsets, capacity_, 1});
  }
  BatchView<const T> batch() const { return const_cast<DeviceTable*>(this)->batch(); }

  /// Enqueues the copy of the row count to the host.
  void fetchRowsAsync(cudaStream_t stream) { gpu::copyAsync(offsets_.get(), buffer_.data(), offsetBytes, stream); }

  /// Enqueues the copy of the table to the host. rows() must be valid.
  PinnedTable<T> toHostAsync(cudaStream_t stream) const { return {view(), stream}; }

 private:
  static constexpr std::uint32_t offsetEntries = detail::BatchExtent::offsetEntries(1);
  static constexpr std::size_t offsetBytes = offsetEntries * sizeof(std::uint32_t);
  static constexpr std::size_t columnsStart = Buffer::alignment;

  std::uint32_t capacity_ = 0;
  Buffer buffer_;  // the offsets, then the columns
  PinnedArray<std::uint32_t> offsets_;
};

}  // namespace pixreco
