#pragma once

#include <pixreco/CUDAUtilities/Arena.h>
#include <pixreco/CUDAUtilities/Runtime.h>
#include <pixreco/DataFormats/table/BatchView.h>
#include <pixreco/framework/Event.h>

namespace pixreco {

/// Which events a module's `when` lets through. It is for kernels, and passed by value.
struct Gate {
  PIXRECO_INLINE bool passes(std::uint32_t event) const {
    return decisions.events() == 0 || (decisions[event].rows() > 0 && decisions[event].value(0));
  }

  BatchView<const Scalar<bool>> decisions;  ///< without events if there is no `when`
};

/// A batch of events on the GPU, as a module sees it. The module enqueues its work on stream() and returns; it never
/// waits. All memory that it gets here lasts until that work has ended. Kernels.cuh has the usual loops.
class Batch {
 public:
  explicit Batch(detail::BatchData& data) : data_(&data) {}

  std::uint32_t events() const;
  const EventId& id(std::uint32_t event) const;
  cudaStream_t stream() const;

  /// The other events' inputs have no rows, and what is made of them is dropped. The loops of Kernels.cuh skip them.
  Gate gate() const;

  /// Lets a kernel fail the batch with this message, as a throw would. The framework then finds the event.
  gpu::ErrorFlag alarm(const char* message);

  /// Device memory for the module's own use.
  Arena& arena() const;

  /// A number is a table with the one column `value`. An input that is not connected has no rows.
  template <detail::Tabular T>
  BatchView<const detail::TableOf<T>> operator[](const Input<T>& input) const {
    return BatchView<const detail::TableOf<T>>(rows(input.port_));
  }

  template <class T>
  const T& operator[](const Condition<T>& condition) const {
    return conditions()[condition];
  }

  template <class T>
  T& operator[](const Scratch<T>& scratch) const {
    return scratch.copies_[streamIndex()].value;
  }

  /// An output with the same number of rows in every event.
  template <detail::Tabular T>
  BatchView<detail::TableOf<T>> makePerEvent(const Output<T>& output, std::uint32_t rowsPerEvent = 1) {
    return BatchView<detail::TableOf<T>>(allocatePerEvent(output.port_, rowsPerEvent));
  }

  /// An output with a row for each row of another table of this batch.
  template <Table T, class Other>
  BatchView<T> makeLike(const Output<T>& output, BatchView<Other> other) {
    return BatchView<T>(allocateLike(output.port_, other.extent_));
  }

  /// An output whose rows a kernel counts, and lays out with placeRows(). `expectedRows` is a guess for the whole
  /// batch: if more are needed, the framework grows the output and runs the batch again.
  template <Table T>
  BatchView<T> makeGrowing(const Output<T>& output, std::uint64_t expectedRows) {
    return BatchView<T>(allocateGrowing(output.port_, expectedRows));
  }

 private:
  detail::BatchExtent rows(const detail::Port& input) const;
  detail::BatchExtent allocatePerEvent(const detail::Port& output, std::uint32_t rowsPerEvent);
  detail::BatchExtent allocateLike(const detail::Port& output, const detail::BatchExtent& other);
  detail::BatchExtent allocateGrowing(const detail::Port& output, std::uint64_t expectedRows);
  const Conditions& conditions() const;
  std::uint32_t streamIndex() const;

  detail::BatchData* data_;
};

}  // namespace pixreco
