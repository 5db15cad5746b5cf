#pragma once

#include <pixreco/DataFormats/table/Table.h>

namespace pixreco {

namespace detail {

/// The first of 0 to n for which `before` is false, where it is true for all before that and for none after.
template <class Before>
PIXRECO_INLINE std::uint32_t partitionPoint(std::uint32_t n, Before before) {
  std::uint32_t low = 0;
  while (low < n) {
    const std::uint32_t middle = low + (n - low) / 2;
    if (before(middle)) {
      low = middle + 1;
    } else {
      n = middle;
    }
  }
  return low;
}

/// A table's rows for a batch of events, one event after another.
struct BatchExtent {
  std::byte* data = nullptr;
  std::uint32_t* offsets = nullptr;  ///< where each event begins, and the end; null if each has rowsPerEvent
  std::uint32_t capacity = 0;
  std::uint32_t events = 0;
  std::uint32_t rowsPerEvent = 0;

  /// The entries at `offsets`. The last holds the rows that were asked for, which may be more than the capacity.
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
  PIXRECO_INLINE View<T> operator[](std::uint32_t event) const { return View<T>(extent_.event(event)); }
  /// The rows of all events.
  PIXRECO_INLINE View<T> all() const { return View<T>({extent_.data, capacity(), 0, begin(events())}); }
  /// The room from a row of all() on, for a kernel that is still laying the table out.
  PIXRECO_INLINE View<T> from(std::uint32_t row) const {
    return View<T>({extent_.data, capacity(), row, capacity() - row});
  }
  /// Where an event begins in all().
  PIXRECO_INLINE std::uint32_t begin(std::uint32_t event) const { return extent_.begin(event); }

  detail::BatchExtent extent_;
};

}  // namespace pixreco
