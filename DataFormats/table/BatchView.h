#pragma once

#include <pixreco/DataFormats/table/Table.h>

namespace pixreco {

namespace detail {

/// A binary search, as std::partition_point does it. It returns the first index below n for which `before` is false,
/// or n. `before` must be true for all indices below that one, and false for all above.
template <class Before>
PIXRECO_INLINE std::uint32_t partitionPoint(std::uint32_t n, Before before) {
  std::uint32_t low = 0;
  std::uint32_t high = n;
  while (low < high) {
    const std::uint32_t middle = low + (high - low) / 2;
    if (before(middle)) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

/// A table's rows for a batch of events, one event after another. With three events, the offsets are:
///
///     | 0 | start of event 1 | start of event 2 | end of event 2 | rows asked for |
///
/// More rows may have been asked for than the capacity. The table is then empty, and has to grow.
struct BatchExtent {
  std::byte* data = nullptr;
  std::uint32_t* offsets = nullptr;  ///< null if every event has rowsPerEvent rows
  std::uint32_t capacity = 0;
  std::uint32_t events = 0;
  std::uint32_t rowsPerEvent = 0;
  std::uint32_t* overflow = nullptr;  ///< a flag to raise if the rows do not fit, or null

  /// The number of entries at `offsets`.
  static constexpr std::uint32_t offsetEntries(std::uint32_t events) { return events + 2; }

  PIXRECO_INLINE std::uint32_t begin(std::uint32_t event) const {
    return offsets != nullptr ? offsets[event] : event * rowsPerEvent;
  }
  PIXRECO_INLINE Extent event(std::uint32_t event) const {
    const std::uint32_t first = begin(event);
    return {data, capacity, first, begin(event + 1) - first};
  }
};

}  // namespace detail

/// A table for a batch of events, in device memory. Row counts live there too, so the host may ask only for
/// events() and capacity(). It owns nothing and is passed to kernels by value.
template <class T>
struct BatchView {
  BatchView() = default;
  PIXRECO_INLINE explicit BatchView(detail::BatchExtent extent) : extent_(extent) {}

  template <class Writable>
    requires std::is_same_v<const Writable, T>
  PIXRECO_INLINE BatchView(BatchView<Writable> writable) : extent_(writable.extent_) {}

  PIXRECO_INLINE std::uint32_t events() const { return extent_.events; }
  /// An upper bound on the rows of all events together.
  PIXRECO_INLINE std::uint32_t capacity() const { return extent_.capacity; }

  /// One event's rows.
  PIXRECO_INLINE View<T> operator[](std::uint32_t event) const {
    PIXRECO_DETAIL_CHECK_RANGE(event, 1, events(), "event", "the batch");
    return View<T>(extent_.event(event));
  }
  /// The rows of all events.
  PIXRECO_INLINE View<T> all() const { return View<T>({extent_.data, capacity(), 0, begin(events())}); }
  /// All the room from this row to the capacity. It is for a kernel that is still laying the table out.
  PIXRECO_INLINE View<T> from(std::uint32_t row) const {
    return View<T>({extent_.data, capacity(), row, capacity() - row});
  }
  /// Where an event begins in all().
  PIXRECO_INLINE std::uint32_t begin(std::uint32_t event) const { return extent_.begin(event); }

  detail::BatchExtent extent_;
};

}  // namespace pixreco
