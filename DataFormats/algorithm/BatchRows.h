#pragma once

#include <pixreco/DataFormats/table/BatchView.h>

namespace pixreco {

/// An input or output table as the loops of Loops.h see it: the rows of all the workspace's events, one event after
/// another. It hides that the host has a View of one event and the GPU a BatchView.
template <class T>
class BatchRows {
 public:
  explicit BatchRows(View<T> event) : all_(event), layout_{.events = 1, .rowsPerEvent = event.rows()} {}
  explicit BatchRows(BatchView<T> batch) : all_(batch.from(0)), layout_(batch.extent_) {}

  /// An upper bound on the rows, which the host may ask for to size an array.
  std::uint32_t capacity() const { return all_.rows(); }

  // The rest is for the bodies of loops, since on the GPU only kernels know the row counts.

  PIXRECO_INLINE std::uint32_t rows() const { return begin(layout_.events); }
  /// The rows of all events.
  PIXRECO_INLINE View<T> all() const { return all_; }
  /// Where an event begins in all().
  PIXRECO_INLINE std::uint32_t begin(std::uint32_t event) const { return layout_.begin(event); }
  /// One event's rows.
  PIXRECO_INLINE View<T> operator[](std::uint32_t event) const {
    return all_.slice(begin(event), begin(event + 1) - begin(event));
  }

  /// The event that a row of all() belongs to.
  PIXRECO_INLINE std::uint32_t eventOf(std::uint32_t row) const {
    return detail::partitionPoint(layout_.events, [&](std::uint32_t event) { return begin(event + 1) <= row; });
  }

  /// One event's part of an array that has an item for each row.
  template <class Item>
  PIXRECO_INLINE std::span<Item> partOf(std::span<Item> items, std::uint32_t event) const {
    return items.subspan(begin(event), begin(event + 1) - begin(event));
  }

 private:
  View<T> all_;
  detail::BatchExtent layout_;
};

}  // namespace pixreco
