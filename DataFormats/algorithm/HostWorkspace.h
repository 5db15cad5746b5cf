#pragma once

#include <algorithm>
#include <deque>
#include <span>

#include <pixreco/DataFormats/algorithm/Temporary.h>
#include <pixreco/DataFormats/table/HostTable.h>

namespace pixreco {

/// The private memory of an algorithm that works on one event on the host. It is kept from one event to the next, so
/// that nothing is allocated once it has grown. DeviceWorkspace has the same interface, and Loops.h works with both.
class HostWorkspace {
 public:
  /// The form in which an algorithm gets an output that it has yet to lay out.
  template <class T>
  using Target = TableBuilder<T>;

  /// A poisoned workspace fills its memory with a pattern, so that tests notice a value that was never written.
  explicit HostWorkspace(bool poisoned = false) : poisoned_(poisoned) {}

  /// Starts on an event, and ends all earlier tables and arrays.
  void begin() { used_ = 0; }

  std::uint32_t events() const { return 1; }
  Memory memory() const { return Memory::Host; }

  /// An empty table. Only the GPU needs the guess of its size.
  template <class Row>
  Temporary<Row> temporary(std::uint64_t /*expectedRows*/, RowLimit limit = {}) {
    return Temporary<Row>(nextRows(sizeof(Row), limit));
  }

  /// An uninitialised array.
  template <class T>
  std::span<T> array(std::size_t count) {
    detail::HostRows& rows = nextRows(sizeof(T), {});
    if (count > rows.room) rows.grow(count);
    return {reinterpret_cast<T*>(rows.data), count};
  }

  /// An array of counters that start at 0.
  std::span<std::uint32_t> zeros(std::size_t count);
  /// An array of row numbers that start as noRow.
  std::span<std::uint32_t> noRows(std::size_t count);

 private:
  detail::HostRows& nextRows(std::size_t rowBytes, RowLimit limit);

  bool poisoned_;
  std::deque<detail::HostRows> tables_;  // The n-th request of each event gets the n-th buffer.
  std::size_t used_ = 0;
};

}  // namespace pixreco
