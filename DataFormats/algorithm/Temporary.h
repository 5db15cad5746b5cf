#pragma once

#include <cassert>
#include <cstddef>
#include <type_traits>

#include <pixreco/CUDAUtilities/Buffer.h>
#include <pixreco/DataFormats/algorithm/Atomic.h>

namespace pixreco {

/// The most rows that a Temporary may have. An event that needs more fails with the message, which must last as long
/// as the job.
struct RowLimit {
  std::uint32_t rows = 4'000'000'000;
  const char* message = "a temporary table would have more than 4000000000 rows";
};

namespace detail {

/// The rows of a Temporary on the host, where it grows on the spot.
struct HostRows {
  /// Makes room for this many rows in all, or throws if they are past the limit.
  void grow(std::uint64_t wanted);

  std::byte* data = nullptr;
  std::uint64_t count = 0;
  std::uint64_t room = 0;
  std::size_t rowBytes = 1;
  RowLimit limit = {};
  Buffer buffer = {};
  bool poisoned = false;
};

/// The rows of a Temporary on the GPU, where it can grow only between two runs of the batch.
struct DeviceRows {
  std::byte* data = nullptr;
  unsigned long long* count = nullptr;  ///< It goes on counting past the room, so that the host learns the need.
  std::uint32_t room = 0;

  std::uint32_t* overflow = nullptr;
};

}  // namespace detail

/// A private table of plain structs, which one loop appends to and later loops read. A workspace makes it and owns
/// its memory; this is a handle that loops capture by value.
///
/// On the GPU it holds the rows of all events of the batch, in an order that depends on timing. So a result may
/// depend on which rows there are, but never on their numbers.
template <class Row>
class Temporary {
  static_assert(std::is_trivially_copyable_v<Row>, "a row must be a plain struct");

 public:
  explicit Temporary(detail::HostRows& rows) : host_(&rows) {}
  explicit Temporary(detail::DeviceRows rows) : device_(rows) {}

  /// An upper bound on the rows, which the host may ask for between two loops to size an array.
  std::uint32_t capacity() const { return host_ != nullptr ? host_->count : device_.room; }

  /// The number of rows, for the loops after the one that appends.
  PIXRECO_INLINE std::uint32_t rows() const {
#ifdef __CUDA_ARCH__
    return min(*device_.count, static_cast<unsigned long long>(device_.room));
#else
    return host_->count;
#endif
  }

  /// The reference is valid until rows are next added.
  PIXRECO_INLINE Row& operator[](std::uint32_t row) const {
#ifdef __CUDA_ARCH__
    assert(row < device_.room);
    return reinterpret_cast<Row*>(device_.data)[row];
#else
    assert(row < host_->count);
    return reinterpret_cast<Row*>(host_->data)[row];
#endif
  }

  /// Adds uninitialised rows side by side, and returns the first. If the GPU has no room it returns noRow; all later
  /// loops then do nothing, and the batch runs again with a larger table.
  PIXRECO_INLINE std::uint32_t extend(unsigned long long count) const {
#ifdef __CUDA_ARCH__
    const auto first = atomic::detail::addTogether(cooperative_groups::coalesced_threads(), device_.count, count);
    if (first + count <= device_.room) return first;
    *device_.overflow = 1;
    return noRow;
#else
    const std::uint64_t first = host_->count;
    if (first + count > host_->room) host_->grow(first + count);
    host_->count = first + count;
    return first;
#endif
  }

  /// Adds a row, and returns its number or noRow.
  PIXRECO_INLINE std::uint32_t append(const Row& values) const {
    const std::uint32_t row = extend(1);
    if (row != noRow) (*this)[row] = values;
    return row;
  }

 private:
  detail::HostRows* host_ = nullptr;
  detail::DeviceRows device_ = {};
};

}  // namespace pixreco
